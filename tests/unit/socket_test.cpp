// The rules that `Socket` gives to both sides of the port.
#include "io/socket.h"

#include <gtest/gtest.h>

#include <string>

#include "io/system_port.h"
#include "loop/node_loop.h"
#include "loop/virtual_clock.h"

namespace bucle::io {
namespace {

// A side that does only what the test says.
class ScriptedSocket final : public Socket {
 public:
  explicit ScriptedSocket(loop::Loop& loop) : Socket{loop, Kind::kTcp, "test"} {}
  using Socket::finish_operation;
  using Socket::receiving;
  using Socket::record_end;
  void arrive(std::string_view bytes) { record_data(Chunk::copy_of(bytes)); }

  std::size_t unwritten() const override { return 0; }
  int reset_on_close() override { return 0; }
  OrErrno<Address> local_address() const override { return {}; }
  OrErrno<Address> peer_address() const override { return {}; }
  int set_option(Option, int) override { return 0; }

  bool end_sent = false;

 private:
  void set_receiving(bool) override {}
  OrErrno<std::size_t> send_now(Pieces pieces) override { return pieces[0].size(); }
  void send(Pieces) override {}
  void send_end() override { end_sent = true; }
  void release() override {}
};

struct SocketTest : testing::Test, Stream::Reader {
  SocketTest() {
    port.attach(loop);
    socket->set_reader(this);
    socket->start_reading();
  }

  void on_data(std::string_view bytes) override { log.append(bytes).append(" "); }
  void on_end(int status) override { note("end")(status); }

  Stream::Done note(std::string name) {
    return
        [this, name = std::move(name)](int status) { log += name + std::to_string(status) + ' '; };
  }

  // Runs what has been recorded, and returns what was heard.
  std::string turn() {
    bool done = false;
    loop.set_alarm(clock.now() + loop::milliseconds{1}, {[&] { done = true; }});
    const loop::KeepAlive hold{loop.registry(), "test", loop::kNoCause};
    while (!done) loop.next();
    return std::exchange(log, {});
  }

  static constexpr std::string_view kPieces[] = {"bytes"};
  loop::VirtualClock clock;
  SystemPort port;
  loop::NodeLoop loop{{clock, port}};
  std::unique_ptr<ScriptedSocket> socket = std::make_unique<ScriptedSocket>(loop);
  std::string log;
};

TEST_F(SocketTest, HoldsDataAndTheEndWhileNotReading) {
  socket->arrive("one");
  socket->arrive("two");
  socket->record_end(0);
  socket->stop_reading();
  EXPECT_EQ(turn(), "");
  EXPECT_FALSE(loop.alive());
  socket->start_reading();
  EXPECT_TRUE(loop.alive());
  EXPECT_EQ(turn(), "one two end0 ");
  EXPECT_FALSE(loop.alive());
}

TEST_F(SocketTest, StopsReceivingUntilItsReadAheadIsDelivered) {
  int reads = 0;
  for (; socket->receiving() && reads < 100; ++reads) socket->arrive(std::string(65536, 'x'));
  EXPECT_EQ(reads, 4);
  turn();
  EXPECT_TRUE(socket->receiving());
}

TEST_F(SocketTest, NothingOvertakesAQueuedWrite) {
  EXPECT_EQ(socket->try_write(kPieces), 5);
  socket->write(kPieces, note("write"));
  EXPECT_EQ(socket->try_write(kPieces), 0);
  socket->shutdown(note("shutdown"));
  EXPECT_FALSE(socket->end_sent);
  socket->finish_operation(0);
  EXPECT_TRUE(socket->end_sent);
  socket->finish_operation(0, loop::Delivery::kPending);
  EXPECT_EQ(turn(), "write0 shutdown0 ");
}

TEST_F(SocketTest, AWriteHoldsTheLoopThoughTheSocketDoesNot) {
  socket->set_referenced(false);
  EXPECT_FALSE(loop.alive());
  socket->write(kPieces, note("write"));
  EXPECT_TRUE(loop.alive());
}

TEST_F(SocketTest, ClosingDropsDataAndSettlesEveryWriteFirst) {
  socket->arrive("unheard");
  socket->write(kPieces, note("finished"));
  socket->write(kPieces, note("cancelled"));
  socket->finish_operation(0);
  socket->close([this] { log += "closed"; });
  EXPECT_EQ(turn(), "finished0 cancelled" + std::to_string(-ECANCELED) + " closed");
}

TEST_F(SocketTest, DestroyingDropsEverything) {
  socket->arrive("unheard");
  socket->write(kPieces, note("write"));
  socket->finish_operation(0);
  socket.reset();
  EXPECT_EQ(turn(), "");
  EXPECT_FALSE(loop.alive());
}

}  // namespace
}  // namespace bucle::io
