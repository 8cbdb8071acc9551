#include <fmt/core.h>

#include "app/desktop/menus/commands.hpp"
#include "app/desktop/widgets/text.hpp"
#include "app/desktop/window/main_window.hpp"
#include "compute/cuda/machine/devices.hpp"

namespace warplight::desktop {

void build_device_menu(MainWindow& window, QMenu* menu) {
  menu->setObjectName("devices");
  // Asking about the GPUs starts CUDA, which --device cpu is meant to avoid.
  QObject::connect(menu, &QMenu::aboutToShow, menu, [&window, menu] {
    menu->clear();
    const auto offer = [&](const std::string& title, const std::string& id) {
      const bool is_current = id == window.device().id();
      QAction* action = add_command(menu, menu_text(title), "", [&window, id, is_current] {
        if (!is_current && window.change_device) window.change_device(session::parse_device(id));
      });
      action->setCheckable(true);
      action->setChecked(is_current);
    };
    const cuda::Inventory& inventory = cuda::inventory();
    std::string all;
    for (const DeviceInfo& gpu : inventory.gpus) {
      offer(fmt::format("GPU {}: {}", gpu.ordinal, gpu.name), fmt::format("gpu:{}", gpu.ordinal));
      all += fmt::format("{}{}", all.empty() ? "gpu:" : ",", gpu.ordinal);
    }
    if (inventory.gpus.size() > 1) offer("All GPUs", all);
    if (inventory.gpus.empty())
      menu->addAction(menu_text("No GPU: " + inventory.problem))->setEnabled(false);
    offer("CPU only", "cpu");
  });
}

}  // namespace warplight::desktop
