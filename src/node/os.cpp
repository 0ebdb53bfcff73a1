// Facts about the machine, for `node:os`. A failure is a negative errno in place of the answer.
#include <uv.h>

#include <array>
#include <climits>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using engine::Record;

template <int (*Read)(char*, std::size_t*)>
Value read_text(Realm& realm) {
  char text[PATH_MAX];
  std::size_t size = sizeof text;
  const int status = Read(text, &size);
  return status < 0 ? to_js(realm, status) : to_js(realm, std::string_view{text, size});
}

Record system_name(Realm& realm) {
  uv_utsname_t name{};
  uv_os_uname(&name);
  return Record{realm}
      .set("type", name.sysname)
      .set("release", name.release)
      .set("version", name.version)
      .set("machine", name.machine);
}

std::vector<Record> processors(Realm& realm) {
  uv_cpu_info_t* all = nullptr;
  int count = 0;
  std::vector<Record> found;
  if (uv_cpu_info(&all, &count) < 0) return found;
  for (const uv_cpu_info_t& cpu : std::span{all, static_cast<std::size_t>(count)}) {
    const Record times = Record{realm}
                             .set("user", cpu.cpu_times.user)
                             .set("nice", cpu.cpu_times.nice)
                             .set("sys", cpu.cpu_times.sys)
                             .set("idle", cpu.cpu_times.idle)
                             .set("irq", cpu.cpu_times.irq);
    found.push_back(
        Record{realm}.set("model", cpu.model).set("speed", cpu.speed).set("times", times));
  }
  uv_free_cpu_info(all, count);
  return found;
}

std::string address_text(const void* address) {
  char text[INET6_ADDRSTRLEN]{};
  uv_ip_name(static_cast<const sockaddr*>(address), text, sizeof text);
  return text;
}

Value interfaces(Realm& realm) {
  uv_interface_address_t* all = nullptr;
  int count = 0;
  if (const int status = uv_interface_addresses(&all, &count); status < 0) {
    return to_js(realm, status);
  }
  std::vector<Record> found;
  for (const uv_interface_address_t& each : std::span{all, static_cast<std::size_t>(count)}) {
    const bool is_v6 = each.address.address4.sin_family == AF_INET6;
    const auto* mac = reinterpret_cast<const std::uint8_t*>(each.phys_addr);
    found.push_back(
        Record{realm}
            .set("name", each.name)
            .set("address", address_text(&each.address))
            .set("netmask", address_text(&each.netmask))
            .set("mac", engine::copy_to_js(realm.isolate(), {mac, sizeof each.phys_addr}))
            .set("internal", each.is_internal != 0)
            .set("scopeid",
                 is_v6 ? std::optional{each.address.address6.sin6_scope_id} : std::nullopt));
  }
  uv_free_interface_addresses(all, count);
  return to_js(realm, found);
}

Value user(Realm& realm) {
  uv_passwd_t entry{};
  if (const int status = uv_os_get_passwd(&entry); status < 0) return to_js(realm, status);
  const Record found = Record{realm}
                           .set("uid", entry.uid)
                           .set("gid", entry.gid)
                           .set("username", entry.username)
                           .set("homedir", entry.homedir)
                           .set("shell", entry.shell != nullptr ? entry.shell : "");
  uv_os_free_passwd(&entry);
  return found.object();
}

Value load_average(Realm& realm) {
  std::array<double, 3> load{};
  uv_loadavg(load.data());
  return make_array(realm, load[0], load[1], load[2]);
}

double uptime() {
  double seconds = 0;
  uv_uptime(&seconds);
  return seconds;
}

// A status and the priority, since a priority can be negative too.
Value get_priority(Realm& realm, std::int32_t pid) {
  int priority = 0;
  const int status = uv_os_getpriority(pid, &priority);
  return make_array(realm, status, priority);
}

const engine::BindingModule kOs{
    "os",
    {bind<read_text<uv_os_gethostname>>("hostname"), bind<read_text<uv_os_homedir>>("homedir"),
     bind<system_name>("systemName"), bind<processors>("cpus"), bind<interfaces>("interfaces"),
     bind<user>("user"), bind<load_average>("loadavg"), bind<uptime>("uptime"),
     bind<get_priority>("getPriority"), bind<uv_os_setpriority>("setPriority"),
     bind<uv_get_free_memory>("freemem"), bind<uv_get_total_memory>("totalmem"),
     bind<uv_available_parallelism>("availableParallelism")}};

}  // namespace
}  // namespace bucle::node
