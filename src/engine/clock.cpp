// The loop's clock, as the program reads it.
#include "engine/binding.h"

namespace bucle::engine {
namespace {

double now(Realm& realm) { return loop::to_ms(realm.loop().clock().read()); }
double peek(Realm& realm) { return loop::to_ms(realm.loop().clock().now()); }
double origin(Realm& realm) { return loop::to_ms(realm.loop().clock().origin()); }

const BindingModule kClock{"clock", {bind<now>("now"), bind<peek>("peek"), bind<origin>("origin")}};

}  // namespace
}  // namespace bucle::engine
