// The little of simavr that nano.py needs, since its structures and macros are out of ctypes' reach.
#include <simavr/avr_adc.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdarg.h>

enum { CONVERSION, SENT, PIN };

// The converter's control register, and its bit that is set during a conversion.
enum { ADCSRA = 0x7a, ADSC = 1 << 6 };
// The machine code of analogRead's loop: load ADCSRA, skip the next if its bit 6 is clear, and jump back.
enum { LOAD = 0x9000, SKIP_IF_CLEAR = 0xfc06, JUMP_BACK = 0xcffc, REGISTER_BITS = 0x01f0, LOOP_CYCLES = 5 };

typedef int (*listener)(int event, int value);

static avr_t *avr;
static listener tell;

static void on_conversion(avr_irq_t *irq, uint32_t value, void *unused) {
  union { avr_adc_mux_t mux; uint32_t value; } asked = {.value = value};
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, asked.mux.src), tell(CONVERSION, asked.mux.src));
}

static void on_event(avr_irq_t *irq, uint32_t value, void *event) { tell((long)event, value); }

static void keep_quiet(avr_t *avr, const int level, const char *format, va_list arguments) {}

uint8_t *start(const char *path, listener listen) {
  elf_firmware_t firmware = {0};
  uint32_t flags = 0;
  avr_global_logger_set(keep_quiet);
  if (elf_read_firmware(path, &firmware)) return 0;
  avr_init(avr = avr_make_mcu_by_name("atmega328p"));
  avr_load_firmware(avr, &firmware);
  avr->frequency = 16000000;
  avr->vcc = avr->avcc = 5000;
  tell = listen;
  // While D2 or D3 is low, simavr would check in every cycle for an interrupt that the firmware doesn't use.
  for (int line = 0; line < 2; line++) avr_extint_set_strict_lvl_trig(avr, line, 0);
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), on_conversion, 0);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_event, (void *)SENT);
  return avr->data;
}

void watch(int port, int bit, long number) {
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port), bit), on_event, (void *)(PIN + number));
}

void receive(int letter) { avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), letter); }

uint64_t cycles(void) { return avr->cycle; }

// Whether the chip is at the top of analogRead's loop, which does nothing until the conversion is done.
static int awaits_converter(void) {
  if (!(avr->data[ADCSRA] & ADSC) || avr->interrupt_state) return 0;
  const uint16_t *code = (const uint16_t *)(avr->flash + avr->pc);
  if ((code[0] & ~REGISTER_BITS) != LOAD || code[1] != ADCSRA) return 0;
  return (code[2] & ~REGISTER_BITS) == SKIP_IF_CLEAR && code[3] == JUMP_BACK;
}

// The chip spends most of its time in that loop. Only a timer can end or interrupt it, so whole turns are
// counted without being run, up to the next timer. Everything still happens in the same cycle.
static void skip_waiting(avr_cycle_count_t end) {
  avr_cycle_count_t until = avr->cycle_timers.timer->when;  // the timers are sorted, and the converter has one
  if (until > end) until = end;
  if (until > avr->cycle) avr->cycle += (until - avr->cycle - 1) / LOOP_CYCLES * LOOP_CYCLES;
}

int run(int cycles) {
  for (avr_cycle_count_t end = avr->cycle + cycles; avr->cycle < end;) {
    if (awaits_converter()) skip_waiting(end);
    if (avr_run(avr) >= cpu_Done) return 1;
  }
  return 0;
}
