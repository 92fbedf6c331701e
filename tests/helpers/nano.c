// The little of simavr that nano.py needs, since its structures and macros are out of ctypes' reach.
#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdarg.h>

enum { CONVERSION, SENT, PIN };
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

int run(int cycles) {
  for (avr_cycle_count_t end = avr->cycle + cycles; avr->cycle < end;) {
    if (avr_run(avr) >= cpu_Done) return 1;
  }
  return 0;
}
