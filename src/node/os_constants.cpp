// The numbers that the system gives to errors, signals and the flags of dlopen.
#include <dlfcn.h>

#include <cerrno>
#include <csignal>

#include "engine/binding.h"

namespace bucle::node {
namespace {

struct Constant {
  const char* name;
  int value;
};

#define BUCLE_NAMED(name) {#name, name}
constexpr Constant kErrors[]{BUCLE_NAMED(E2BIG),        BUCLE_NAMED(EACCES),
                             BUCLE_NAMED(EADDRINUSE),   BUCLE_NAMED(EADDRNOTAVAIL),
                             BUCLE_NAMED(EAFNOSUPPORT), BUCLE_NAMED(EAGAIN),
                             BUCLE_NAMED(EALREADY),     BUCLE_NAMED(EBADF),
                             BUCLE_NAMED(EBADMSG),      BUCLE_NAMED(EBUSY),
                             BUCLE_NAMED(ECANCELED),    BUCLE_NAMED(ECHILD),
                             BUCLE_NAMED(ECONNABORTED), BUCLE_NAMED(ECONNREFUSED),
                             BUCLE_NAMED(ECONNRESET),   BUCLE_NAMED(EDEADLK),
                             BUCLE_NAMED(EDESTADDRREQ), BUCLE_NAMED(EDOM),
                             BUCLE_NAMED(EDQUOT),       BUCLE_NAMED(EEXIST),
                             BUCLE_NAMED(EFAULT),       BUCLE_NAMED(EFBIG),
                             BUCLE_NAMED(EHOSTUNREACH), BUCLE_NAMED(EIDRM),
                             BUCLE_NAMED(EILSEQ),       BUCLE_NAMED(EINPROGRESS),
                             BUCLE_NAMED(EINTR),        BUCLE_NAMED(EINVAL),
                             BUCLE_NAMED(EIO),          BUCLE_NAMED(EISCONN),
                             BUCLE_NAMED(EISDIR),       BUCLE_NAMED(ELOOP),
                             BUCLE_NAMED(EMFILE),       BUCLE_NAMED(EMLINK),
                             BUCLE_NAMED(EMSGSIZE),     BUCLE_NAMED(EMULTIHOP),
                             BUCLE_NAMED(ENAMETOOLONG), BUCLE_NAMED(ENETDOWN),
                             BUCLE_NAMED(ENETRESET),    BUCLE_NAMED(ENETUNREACH),
                             BUCLE_NAMED(ENFILE),       BUCLE_NAMED(ENOBUFS),
                             BUCLE_NAMED(ENODATA),      BUCLE_NAMED(ENODEV),
                             BUCLE_NAMED(ENOENT),       BUCLE_NAMED(ENOEXEC),
                             BUCLE_NAMED(ENOLCK),       BUCLE_NAMED(ENOLINK),
                             BUCLE_NAMED(ENOMEM),       BUCLE_NAMED(ENOMSG),
                             BUCLE_NAMED(ENOPROTOOPT),  BUCLE_NAMED(ENOSPC),
                             BUCLE_NAMED(ENOSR),        BUCLE_NAMED(ENOSTR),
                             BUCLE_NAMED(ENOSYS),       BUCLE_NAMED(ENOTCONN),
                             BUCLE_NAMED(ENOTDIR),      BUCLE_NAMED(ENOTEMPTY),
                             BUCLE_NAMED(ENOTSOCK),     BUCLE_NAMED(ENOTSUP),
                             BUCLE_NAMED(ENOTTY),       BUCLE_NAMED(ENXIO),
                             BUCLE_NAMED(EOPNOTSUPP),   BUCLE_NAMED(EOVERFLOW),
                             BUCLE_NAMED(EPERM),        BUCLE_NAMED(EPIPE),
                             BUCLE_NAMED(EPROTO),       BUCLE_NAMED(EPROTONOSUPPORT),
                             BUCLE_NAMED(EPROTOTYPE),   BUCLE_NAMED(ERANGE),
                             BUCLE_NAMED(EROFS),        BUCLE_NAMED(ESPIPE),
                             BUCLE_NAMED(ESRCH),        BUCLE_NAMED(ESTALE),
                             BUCLE_NAMED(ETIME),        BUCLE_NAMED(ETIMEDOUT),
                             BUCLE_NAMED(ETXTBSY),      BUCLE_NAMED(EWOULDBLOCK),
                             BUCLE_NAMED(EXDEV)};
constexpr Constant kSignals[]{
    BUCLE_NAMED(SIGHUP),   BUCLE_NAMED(SIGINT),    BUCLE_NAMED(SIGQUIT),   BUCLE_NAMED(SIGILL),
    BUCLE_NAMED(SIGTRAP),  BUCLE_NAMED(SIGABRT),   BUCLE_NAMED(SIGIOT),    BUCLE_NAMED(SIGBUS),
    BUCLE_NAMED(SIGFPE),   BUCLE_NAMED(SIGKILL),   BUCLE_NAMED(SIGUSR1),   BUCLE_NAMED(SIGSEGV),
    BUCLE_NAMED(SIGUSR2),  BUCLE_NAMED(SIGPIPE),   BUCLE_NAMED(SIGALRM),   BUCLE_NAMED(SIGTERM),
    BUCLE_NAMED(SIGCHLD),  BUCLE_NAMED(SIGSTKFLT), BUCLE_NAMED(SIGCONT),   BUCLE_NAMED(SIGSTOP),
    BUCLE_NAMED(SIGTSTP),  BUCLE_NAMED(SIGTTIN),   BUCLE_NAMED(SIGTTOU),   BUCLE_NAMED(SIGURG),
    BUCLE_NAMED(SIGXCPU),  BUCLE_NAMED(SIGXFSZ),   BUCLE_NAMED(SIGVTALRM), BUCLE_NAMED(SIGPROF),
    BUCLE_NAMED(SIGWINCH), BUCLE_NAMED(SIGIO),     BUCLE_NAMED(SIGPOLL),   BUCLE_NAMED(SIGPWR),
    BUCLE_NAMED(SIGSYS)};
constexpr Constant kDlopenFlags[]{BUCLE_NAMED(RTLD_LAZY), BUCLE_NAMED(RTLD_NOW),
                                  BUCLE_NAMED(RTLD_GLOBAL), BUCLE_NAMED(RTLD_LOCAL),
                                  BUCLE_NAMED(RTLD_DEEPBIND)};
#undef BUCLE_NAMED

template <const auto& Constants>
engine::Record table(engine::Realm& realm) {
  engine::Record record{realm};
  for (const auto& [name, value] : Constants) record.set(name, value);
  return record;
}

const engine::BindingModule kOsConstants{
    "os-constants",
    {engine::bind<table<kErrors>>("errors"), engine::bind<table<kSignals>>("signals"),
     engine::bind<table<kDlopenFlags>>("dlopenFlags")}};

}  // namespace
}  // namespace bucle::node
