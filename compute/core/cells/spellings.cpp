#include "compute/core/cells/spellings.hpp"

namespace warplight {
namespace {

class Listed final : public Spellings {
 public:
  explicit Listed(std::vector<std::string> texts) : texts_(std::move(texts)) {}

  int rows() const override { return static_cast<int>(texts_.size()); }
  std::string at(int row) const override { return texts_.at(row); }

 private:
  std::vector<std::string> texts_;
};

class Picked final : public Spellings {
 public:
  Picked(SpellingsPointer from, RowSources rows, SpellingsPointer otherwise)
      : from_(std::move(from)), rows_(std::move(rows)), otherwise_(std::move(otherwise)) {}

  int rows() const override { return static_cast<int>(rows_->size()); }
  std::string at(int row) const override {
    const int source = rows_->at(row);
    if (source < 0) return otherwise_ ? otherwise_->at(row) : "";
    return from_ ? from_->at(source) : "";
  }

 private:
  SpellingsPointer from_;
  RowSources rows_;
  SpellingsPointer otherwise_;
};

}  // namespace

SpellingsPointer listed_spellings(std::vector<std::string> texts) {
  return std::make_shared<Listed>(std::move(texts));
}

SpellingsPointer picked_spellings(SpellingsPointer from, RowSources rows,
                                  SpellingsPointer otherwise) {
  if (!from && !otherwise) return nullptr;
  return std::make_shared<Picked>(std::move(from), std::move(rows), std::move(otherwise));
}

}  // namespace warplight
