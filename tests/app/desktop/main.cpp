#include <QApplication>

#include <gtest/gtest.h>

#include "app/desktop/graphics.hpp"
#include "app/desktop/widgets/theme.hpp"
#include "compute/user/child/serve.hpp"

int main(int count, char** arguments) {
  warplight::user::serve_if_child(count, arguments);
  testing::InitGoogleTest(&count, arguments);
  if (testing::GTEST_FLAG(list_tests)) return RUN_ALL_TESTS();
  warplight::desktop::configure_opengl();
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(count, arguments);
  QCoreApplication::setOrganizationName("warplight");
  QCoreApplication::setApplicationName("warplight");
  warplight::desktop::install_style();
  return RUN_ALL_TESTS();
}
