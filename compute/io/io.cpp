#include "compute/io/io.hpp"
