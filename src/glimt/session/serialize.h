#pragma once

// Plain data on its way to another process of the same version. It is no file format: the layout follows the structs.

#include <glimt/base/error.h>
#include <glimt/session/fields.h>

#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace glimt {

/// The first piece has all but the large arrays, which are a piece each: the same mesh or image gives the same piece.
using Parcel = std::vector<std::string>;
using ParcelView = std::span<const std::string_view>;

[[nodiscard]] std::string_view version();

namespace parcel {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

/// Whether it is nothing but numbers, with no padding between them.
template <class T>
consteval bool is_solid() {
    if constexpr (!std::is_aggregate_v<T>) {
        return std::is_arithmetic_v<T> || std::is_enum_v<T>;
    } else if constexpr (TupleLike<T>) {
        return is_solid<typename T::value_type>();
    } else {
        return []<class... Fields>(const std::tuple<Fields&...>*) {
            return (is_solid<Fields>() && ...) && (sizeof(Fields) + ... + 0) == sizeof(T);
        }(static_cast<decltype(fields_of(std::declval<T&>()))*>(nullptr));
    }
}

template <class T>
concept Block = std::ranges::contiguous_range<T> && is_solid<std::ranges::range_value_t<T>>();

inline constexpr size_t least_piece = size_t{1} << 16;

class Packer {
  public:
    Parcel pieces{1};

    template <class T>
    void put(const T& value) {
        if constexpr (is_solid<T>()) {
            pieces.front().append(reinterpret_cast<const char*>(&value), sizeof(T));
        } else if constexpr (TupleLike<T>) {
            std::apply([&](const auto&... items) { (put(items), ...); }, value);
        } else if constexpr (std::ranges::range<T>) {
            put_range(value);
        } else if constexpr (std::is_aggregate_v<T>) {
            put(fields_of(value));
        } else if constexpr (is_a<T, std::variant>) {
            put(static_cast<uint8_t>(value.index()));
            std::visit([&](const auto& held) { put(held); }, value);
        } else if constexpr (is_a<T, std::optional>) {
            put(value.has_value());
            if (value) put(*value);
        } else {
            const auto [entry, is_new] = pointers_.try_emplace(value.get(), pointers_.size());
            put(entry->second);
            if (is_new) put(*value);
        }
    }

  private:
    template <class Range>
    void put_range(const Range& items) {
        put(uint64_t{items.size()});
        if constexpr (Block<Range>) {
            const size_t size = items.size() * sizeof(items[0]);
            (size < least_piece ? pieces.front() : pieces.emplace_back())
                .append(reinterpret_cast<const char*>(items.data()), size);
        } else {
            for (const auto& item : items) put(item);
        }
    }

    /// What is shared stays so.
    std::map<const void*, uint64_t> pointers_{{nullptr, 0}};
};

class Unpacker {
  public:
    explicit Unpacker(ParcelView pieces) : pieces_(pieces), rest_(next_piece()) {}

    template <class T>
    void take(T& value) {
        if constexpr (is_solid<T>()) {
            cut(rest_, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
        } else if constexpr (TupleLike<T>) {
            std::apply([&](auto&... items) { (take(items), ...); }, value);
        } else if constexpr (std::ranges::range<T>) {
            take_range(value);
        } else if constexpr (std::is_aggregate_v<T>) {
            auto fields = fields_of(value);
            take(fields);
        } else if constexpr (is_a<T, std::variant>) {
            take_alternative(value, next<uint8_t>());
        } else if constexpr (is_a<T, std::optional>) {
            value = next<bool>() ? T(next<typename T::value_type>()) : T();
        } else {
            take_shared(value);
        }
    }

    /// The one view in plain data is a convention's name, which is only for finding it.
    void take(std::string_view& name) {
        (void)next<std::string>();
        name = {};
    }

    template <class T>
    [[nodiscard]] T next() {
        T value{};
        take(value);
        return value;
    }

  private:
    static std::string_view cut(std::string_view& bytes, size_t size);
    std::string_view next_piece();

    template <class Range>
    void take_range(Range& items) {
        const auto count = next<uint64_t>();
        items.clear();
        if constexpr (Block<Range>) {
            const size_t size = count * sizeof(items[0]);
            std::string_view piece = size < least_piece ? cut(rest_, size) : next_piece();
            const std::string_view bytes = cut(piece, size);
            items.resize(count);
            bytes.copy(reinterpret_cast<char*>(items.data()), size);
        } else if constexpr (is_a<Range, std::map>) {
            using Entry = std::pair<typename Range::key_type, typename Range::mapped_type>;
            for (uint64_t i = 0; i < count; ++i) items.insert(next<Entry>());
        } else {
            for (uint64_t i = 0; i < count; ++i) items.insert(items.end(), next<typename Range::value_type>());
        }
    }

    template <size_t index = 0, class Variant>
    void take_alternative(Variant& value, size_t wanted) {
        if constexpr (index + 1 < std::variant_size_v<Variant>) {
            if (wanted != index) {
                take_alternative<index + 1>(value, wanted);
                return;
            }
        }
        take(value.template emplace<index>());
    }

    template <class T>
    void take_shared(std::shared_ptr<const T>& pointer) {
        const auto number = next<uint64_t>();
        if (number == pointers_.size()) {
            pointers_.emplace_back();
            pointers_[number] = std::make_shared<const T>(next<T>());
        }
        pointer = std::static_pointer_cast<const T>(pointers_.at(number));
    }

    ParcelView pieces_;
    std::string_view rest_;
    std::vector<std::shared_ptr<const void>> pointers_{nullptr};
};

/// Throws `Error` unless it is this one.
void check_version(const std::string& theirs);

}  // namespace parcel

/// Numbers, strings, standard containers, and aggregates of those.
template <class... Values>
[[nodiscard]] Parcel pack(const Values&... values) {
    parcel::Packer packer;
    packer.put(version());
    (packer.put(values), ...);
    return std::move(packer.pieces);
}

/// Throws `Error` if another version packed it, or it is cut short.
template <class... Values>
void unpack(ParcelView pieces, Values&... values) {
    parcel::Unpacker unpacker(pieces);
    parcel::check_version(unpacker.next<std::string>());
    (unpacker.take(values), ...);
}

}  // namespace glimt
