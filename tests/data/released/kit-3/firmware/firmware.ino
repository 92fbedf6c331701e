// The controller of a hexanalog kit, for an Arduino Nano.
//
// The resistor network does the thinking. This sketch only senses which moves have been made, reads the
// network's voltages, applies the machine's rule to them, and lights a lamp. It never looks ahead.
// It is the same for every kit. The tables of this kit are in kit.h.

#include <util/crc16.h>

#include "kit.h"

const float SUPPLY = 5.0;  // the converter measures shares of the supply, which is taken to be this
const byte FREE = 0;       // a taken site holds its player, 1 or 2
const byte NONE = 255;     // no site, node or lamp

byte board[SITES];
float volts[NODES];
byte mover;        // 0 if the game is over, or if no game could lead to this board
byte winner;       // 0 while there is none
byte choice = NONE;  // the machine's move

// ---- Reaching the board through the multiplexers

void address(const byte pins[], byte channel) {
  for (byte bit = 0; bit < 6; bit++) digitalWrite(pins[bit], bitRead(channel, bit));
}

float readVolts(byte input, byte samples) {
  unsigned int sum = 0;
  for (byte sample = 0; sample < samples; sample++) sum += analogRead(input);
  return sum * (SUPPLY / 1024) / samples;
}

void pull(byte testPin, bool high) {
  digitalWrite(testPin, high);
  pinMode(testPin, OUTPUT);
}

void letGo(byte testPin) {
  pinMode(testPin, INPUT);  // this also turns the pin's own pull-up off
}

// The ohmmeter. It pulls a site's tap down and then up through a 10 k resistor, and a node the other way, and
// notes how far each gives, as a share of the supply. What a wire joins, moves together.
float tapGives, nodeGives;
const float FIRM = 0.055;  // the multiplexers alone give less than this
const float LOOSE = 0.96;  // only a tap that is joined to nothing gives more

void tug(byte site, byte node) {
  address(SITE_ADDRESS, site);
  address(NODE_ADDRESS, node);
  tapGives = nodeGives = 0;
  for (byte up = 0; up < 2; up++) {
    pull(SITE_TEST, up);
    pull(NODE_TEST, !up);
    delayMicroseconds(50);
    float share = (up ? 1 : -1) / SUPPLY;
    tapGives += share * readVolts(SITE_INPUT, 1);
    if (!GAME_IS_HEX) nodeGives += share * readVolts(NODE_INPUT, 1);
  }
  letGo(SITE_TEST);
  letGo(NODE_TEST);
}

float nodeVolts(byte node, byte samples) {
  address(GAME_IS_HEX ? SITE_ADDRESS : NODE_ADDRESS, node);
  delayMicroseconds(200);  // the wires' capacitance charges through the network
  return readVolts(GAME_IS_HEX ? SITE_INPUT : NODE_INPUT, samples);
}

bool isInBand(byte node) {
  return pgm_read_float(&BANDS[node][0]) <= volts[node] && volts[node] <= pgm_read_float(&BANDS[node][1]);
}

#if GAME_IS_HEX  // ---- Hex: Black is player 1, and its stones are wires to 0 V

const float TIE_VOLTS = 0.010;  // cells this close to the level count as lying at it
const byte BLOCKED = 100;

// A free cell may lie as near a rail as a stone does, but only a stone holds firm when it is pulled.
byte senseSite(byte site) {
  tug(site, 0);
  if (tapGives > FIRM) return FREE;
  return nodeVolts(site, 1) < SUPPLY / 2 ? 1 : 2;
}

bool channelWorks(byte site) {
  tug(site, 0);
  return tapGives < LOOSE && isInBand(site);
}

float height(byte site, byte player) {
  return player == 1 ? volts[site] : -volts[site];
}

// For each cell, the fewest cells at the level on a path to it from one of the player's sides. A path may use
// the player's stones, and free cells that are no higher than the level.
void countFromSide(byte player, byte side, float level, float tie, byte fewest[]) {
  byte cost[SITES];
  for (byte site = 0; site < SITES; site++) {
    if (board[site] != FREE) cost[site] = board[site] == player ? 0 : BLOCKED;
    else if (height(site, player) > level + tie) cost[site] = BLOCKED;
    else cost[site] = height(site, player) >= level - tie;
    fewest[site] = SIDES[site][player - 1] & side ? cost[site] : BLOCKED;
  }
  for (bool spreading = true; spreading;) {
    spreading = false;
    for (const auto &pair : NEIGHBOURS) {
      for (byte end = 0; end < 2; end++) {
        byte from = pair[end], to = pair[!end];
        if (fewest[from] + cost[to] < fewest[to]) {
          fewest[to] = fewest[from] + cost[to];
          spreading = true;
        }
      }
    }
  }
}

bool joinsSides(byte player, float level) {
  byte fewest[SITES];
  countFromSide(player, 1, level, 0, fewest);
  for (byte site = 0; site < SITES; site++) {
    if (SIDES[site][player - 1] & 2 && fewest[site] < BLOCKED) return true;
  }
  return false;
}

void forgetFloatingNodes() {}  // every cell has a resistor to the rest

byte findWinner() {
  return joinsSides(1, -INFINITY) ? 1 : joinsSides(2, -INFINITY) ? 2 : 0;
}

// Nash's weakest link. The level is the least height at which the mover's sides can be joined. The move is a
// cell at that level, on a path that has as few such cells as can be.
byte chooseMove() {
  float tooLow = -INFINITY, level = INFINITY;
  for (byte site = 0; site < SITES; site++) {
    float trial = height(site, mover);
    if (board[site] != FREE || trial <= tooLow || trial >= level) continue;
    if (joinsSides(mover, trial)) level = trial;
    else tooLow = trial;
  }
  byte fromFirst[SITES], fromSecond[SITES], best = NONE;
  countFromSide(mover, 1, level, TIE_VOLTS, fromFirst);
  countFromSide(mover, 2, level, TIE_VOLTS, fromSecond);
  float least = INFINITY;
  for (byte site = 0; site < SITES; site++) {
    float offset = fabs(height(site, mover) - level);
    float rank = fromFirst[site] + fromSecond[site] + offset;  // the offset only settles ties
    if (board[site] == FREE && offset <= TIE_VOLTS && rank < least) {
      least = rank;
      best = site;
    }
  }
  return best;
}

#else  // ---- The switching game: a link is node, wire, tap, resistor, node

// Either move pulls the link's wire out, and Cut pulls its resistor out too, which leaves the tap loose.
byte senseSite(byte site) {
  tug(site, ENDS[site][0]);
  if (tapGives - nodeGives < 2 * FIRM) return FREE;
  tug(site, ENDS[site][1]);
  return tapGives > LOOSE ? CUT : SHORT;
}

bool channelWorks(byte site) {
  return isInBand(ENDS[site][0]) && isInBand(ENDS[site][1]);
}

// The nodes that Short's links join to alpha, with or without the help of the free links.
void reachFromAlpha(bool overFreeLinks, bool reached[]) {
  for (byte node = 0; node < NODES; node++) reached[node] = node == ALPHA;
  for (bool spreading = true; spreading;) {
    spreading = false;
    for (byte site = 0; site < SITES; site++) {
      bool conducts = board[site] == SHORT || (overFreeLinks && board[site] == FREE);
      if (conducts && reached[ENDS[site][0]] != reached[ENDS[site][1]]) {
        reached[ENDS[site][0]] = reached[ENDS[site][1]] = spreading = true;
      }
    }
  }
}

// A node that is cut off has no voltage of its own, and reads whatever charge is left on the wires.
void forgetFloatingNodes() {
  bool reached[NODES];
  reachFromAlpha(true, reached);
  for (const auto &ends : ENDS) {
    for (byte node : ends) volts[node] *= reached[node];
  }
}

byte findWinner() {
  bool reached[NODES];
  reachFromAlpha(false, reached);
  if (reached[BETA]) return SHORT;
  reachFromAlpha(true, reached);
  return reached[BETA] ? 0 : CUT;
}

// Shannon's rule: the free link with the greatest signal.
byte chooseMove() {
  byte best = NONE;
  float greatest = -1;
  for (byte site = 0; site < SITES; site++) {
    float signal = GAINS[site] * fabs(volts[ENDS[site][0]] - volts[ENDS[site][1]]);
    if (board[site] == FREE && signal > greatest) {
      greatest = signal;
      best = site;
    }
  }
  return best;
}

#endif

// ---- Following the game

// Returns whether the board has changed.
bool senseBoard() {
  bool changed = false;
  for (byte site = 0; site < SITES; site++) {
    byte state = senseSite(site);
    changed |= state != board[site];
    board[site] = state;
  }
  return changed;
}

void readNodes() {
  for (byte node = 0; node < NODES; node++) volts[node] = nodeVolts(node, SAMPLES);
}

// The turn follows from the number of moves, so a game survives a loss of power.
byte findMover() {
  byte moves = 0;
  int secondsOwed = 0;
  for (byte site = 0; site < SITES; site++) {
    if (board[site] != FREE) secondsOwed += (TURNS[moves++ % 4] == 2) - (board[site] == 2);
  }
  return secondsOwed == 0 ? TURNS[moves % 4] : 0;
}

// The move is chosen again only when the voltages really change, or noise would flick it between tied sites.
void decide(bool boardIsNew) {
  static float decidedOn[NODES];
  bool isStale = boardIsNew;
  for (byte node = 0; node < NODES; node++) isStale |= fabs(volts[node] - decidedOn[node]) > 0.02;
  if (!isStale) return;
  memcpy(decidedOn, volts, sizeof volts);
  winner = findWinner();
  mover = winner ? 0 : findMover();
  choice = mover ? chooseMove() : NONE;
}

// A round is trusted only if the board stood still while it was read.
void follow() {
  static bool boardIsNew = true;
  for (readNodes(); senseBoard(); readNodes()) {
    boardIsNew = true;
    light(NONE, NONE);
  }
  forgetFloatingNodes();
  decide(boardIsNew);
  boardIsNew = false;
}

// ---- The lamps: one for each site, and then one for each player

void light(byte one, byte other) {
  for (int driver = DRIVERS - 1; driver >= 0; driver--) {
    shiftOut(LAMP_DATA, LAMP_CLOCK, MSBFIRST, bitOf(one, driver) | bitOf(other, driver));
  }
  digitalWrite(LAMP_LATCH, HIGH);
  digitalWrite(LAMP_LATCH, LOW);
}

byte bitOf(byte lamp, byte driver) {
  return lamp != NONE && LAMP_OUTPUTS[lamp] / 8 == driver ? 1 << LAMP_OUTPUTS[lamp] % 8 : 0;
}

// In a game, the mover's lamp and the move's are lit. After a win, the winner's lamp blinks while a light runs
// over the winner's sites. On a board that no game leads to, it runs over every site that is taken.
void show() {
  static byte running = 0;
  static bool blink = false;
  if (mover) return light(choice, SITES + mover - 1);
  byte lit = NONE;
  for (byte step = 1; step <= SITES && lit == NONE; step++) {
    byte site = (running + step) % SITES;
    if (winner ? board[site] == winner : board[site] != FREE) running = lit = site;
  }
  blink = !blink;
  light(lit, winner && blink ? SITES + winner - 1 : NONE);
  delay(100);
}

// ---- The serial port. Each answer is one line of name=value words, and ends with a checksum.

class CheckedLine : public Print {
 public:
  CheckedLine() {
    print(F("hexanalog=1 kit="));
    print(KIT_ID);
  }
  size_t write(uint8_t letter) override {
    check = _crc_xmodem_update(check, letter);
    return Serial.write(letter);
  }
  void printList(const __FlashStringHelper *name, const bool marked[], byte count) {
    print(name);
    for (byte index = 0; index < count; index++) print(marked[index]);
  }
  void end() {
    Serial.print(F(" check="));
    Serial.println(check, HEX);
  }

 private:
  uint16_t check = 0;
};

void report() {
  CheckedLine line;
  line.print(F(" board="));
  for (byte state : board) line.print(state);
  line.print(F(" mover="));
  line.print(mover);
  line.print(F(" winner="));
  line.print(winner);
  line.print(F(" lamp="));
  line.print(choice == NONE ? -1 : choice);
  line.print(F(" volts="));
  for (byte node = 0; node < NODES; node++) {
    if (node) line.print(',');
    line.print(volts[node], 4);
  }
  line.end();
}

// Each lamp lights in turn, and must draw current. Then, unless a game is under way, each site must read as it
// does on the board as built. The lamp of one that doesn't blinks three times.
void selfTest(bool isAsked) {
  bool badLamps[SITES + 2], badSites[SITES] = {};
  for (byte lamp = 0; lamp < SITES + 2; lamp++) {
    if (Serial.available() && !isAsked) return;  // opening the port restarts the Nano, and someone is waiting
    light(lamp, NONE);
    delay(isAsked ? 2 : 100);
    float drop = SUPPLY - readVolts(LAMP_LINE, 1);
    badLamps[lamp] = drop < 1.0 || drop > 4.0;
  }
  light(NONE, NONE);
  follow();
  bool isInGame = findMover() && memcmp(board, AS_BUILT, SITES);
  for (byte site = 0; site < SITES && !isInGame; site++) {
    badSites[site] = board[site] != AS_BUILT[site] || !channelWorks(site);
  }
  CheckedLine line;
  line.printList(F(" bad_lamps="), badLamps, SITES + 2);
  line.printList(F(" bad_sites="), badSites, SITES);
  line.end();
  for (byte site = 0; site < SITES; site++) {
    for (byte step = 0; badSites[site] && step < 6 && !isAsked && !Serial.available(); step++) {
      light(step % 2 ? NONE : site, NONE);
      delay(150);
    }
  }
}

void setup() {
  Serial.begin(115200);
  Serial.setTimeout(50);
  for (byte pin : SITE_ADDRESS) pinMode(pin, OUTPUT);
  for (byte pin : NODE_ADDRESS) pinMode(pin, OUTPUT);
  pinMode(LAMP_DATA, OUTPUT);
  pinMode(LAMP_CLOCK, OUTPUT);
  pinMode(LAMP_LATCH, OUTPUT);
  selfTest(false);
}

void loop() {
  follow();
  show();
  if (Serial.available()) {
    char command[8] = {};
    Serial.readBytesUntil('\n', command, sizeof command - 1);
    if (!strncmp(command, "read", 4)) report();
    if (!strncmp(command, "test", 4)) selfTest(true);
  }
}
