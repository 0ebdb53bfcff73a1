#include "explore/plan.h"

#include <algorithm>
#include <charconv>

namespace bucle::explore {
namespace {

constexpr std::string_view kVersion = "v1";

// Takes the parts of a token off the front of a text.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_{text} {}

  bool done() const { return rest_.empty(); }

  bool skip(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool number(std::uint32_t& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return error == std::errc{};
  }

  // LABEL:KINDOCCURRENCE@LINE:MARK
  bool name(Name& name) {
    if (!word(name.label) || !skip(':') || done()) return false;
    name.kind = rest_.front();
    return name.kind >= 'a' && name.kind <= 'z' && skip(name.kind) && number(name.occurrence) &&
           skip('@') && number(name.line) && skip(':') && word(name.mark);
  }

  // NAME, NAME=OPTION, NAME%PASSES, NAME+TURNS, NAME/NAME or NAME/NAME+TURNS
  bool delay(Delay& delay) {
    if (!name(delay.subject)) return false;
    if (skip('=')) delay.mode = Delay::kOption;
    if (delay.mode == Delay::kLongest && skip('%')) delay.mode = Delay::kPasses;
    if (delay.mode != Delay::kLongest) return number(delay.count);
    if (done()) return true;
    delay.mode = Delay::kUntil;
    if (skip('/') && !name(delay.until.emplace())) return false;
    return done() || (skip('+') && number(delay.count));
  }

 private:
  bool word(std::string& word) {
    const auto end = std::ranges::find_if_not(
        rest_, [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-'; });
    word.assign(rest_.begin(), end);
    rest_.remove_prefix(word.size());
    return !word.empty();
  }

  std::string_view rest_;
};

bool read_field(std::string_view field, Plan& plan) {
  Reader reader{field};
  if (field.contains(':')) return reader.delay(plan.delays.emplace_back()) && reader.done();
  if (field == "q") return plan.eager = true;
  if (reader.skip('s')) return reader.number(plan.seed) && reader.done();
  if (reader.skip('r')) {
    return reader.number(plan.dice) && reader.skip('.') && reader.number(plan.dice_events) &&
           reader.done();
  }
  std::uint32_t ms = 0;
  if (!reader.skip('l') || !reader.number(ms)) return false;
  plan.latency = loop::milliseconds{ms};
  return reader.done();
}

}  // namespace

std::string Name::text() const {
  return label + ':' + kind + std::to_string(occurrence) + '@' + std::to_string(line) + ':' + mark;
}

std::optional<Name> Name::parse(std::string_view text) {
  Name name;
  Reader reader{text};
  return reader.name(name) && reader.done() ? std::optional{name} : std::nullopt;
}

std::string Delay::text() const {
  const std::string number = std::to_string(count);
  if (mode == kLongest) return subject.text();
  if (mode != kUntil) return subject.text() + (mode == kOption ? '=' : '%') + number;
  return subject.text() + (until ? '/' + until->text() : "") +
         (until && count == 0 ? "" : '+' + number);
}

std::string Plan::token() const {
  std::string token{kVersion};
  if (seed != 1) token += ",s" + std::to_string(seed);
  if (latency != kDefaultLatency) token += ",l" + std::to_string(loop::whole_ms(latency));
  if (eager) token += ",q";
  if (dice != 0) token += ",r" + std::to_string(dice) + '.' + std::to_string(dice_events);
  for (const Delay& delay : delays) token += ',' + delay.text();
  return token;
}

std::expected<Plan, std::string> Plan::parse(std::string_view token) {
  const std::string_view version = token.substr(0, token.find(','));
  if (version != kVersion) {
    Reader reader{version};
    std::uint32_t number = 0;
    const bool newer = reader.skip('v') && reader.number(number) && reader.done() && number > 1;
    return std::unexpected{newer ? "this token was made by a newer bucle"
                                 : "\"" + std::string{token} + "\" is not a replay token"};
  }
  Plan plan;
  for (std::size_t start = version.size() + 1; start <= token.size();) {
    const std::string_view field = token.substr(start, token.find(',', start) - start);
    if (!read_field(field, plan)) {
      return std::unexpected{"the token is damaged at \"" + std::string{field} + "\""};
    }
    start += field.size() + 1;
  }
  return plan;
}

Plan Plan::with(Delay delay) const {
  Plan changed = *this;
  const std::string key = delay.subject.key();
  std::erase_if(changed.delays, [&](const Delay& other) { return other.subject.key() == key; });
  changed.delays.push_back(std::move(delay));
  return changed;
}

}  // namespace bucle::explore
