#include "lang/move/natives/format.h"

#include <algorithm>

#include "lang/move/natives/bcs.h"

namespace assay::move {
namespace {

using Kind = Type::Kind;

bool is_standard(const Type* type, std::string_view module, std::string_view name) {
  return type->structure->module->is_standard(module) && type->structure->name.text() == name;
}

std::string tags(Types types) {
  std::vector<std::string> all;
  std::ranges::transform(types, std::back_inserter(all), type_tag);
  return fmt::format("{}", fmt::join(all, ", "));
}

class Formatter {
 public:
  Formatter(Machine& machine, Style style) : machine_(machine), style_(style) {}

  std::string run(const Value& value, const Type* type) {
    write(value, type, 0);
    return std::move(out_);
  }

 private:
  void write(const Value& value, const Type* type, std::size_t depth) {
    const std::size_t before = out_.size();
    switch (type->kind) {
      case Kind::Bool:
        out_ += value.bits != 0 ? "true" : "false";
        break;
      case Kind::Address:
        write_address(value);
        break;
      case Kind::Vector:
        return write_vector(value, type->element(), depth);
      case Kind::Struct:
        return write_struct(value, type, depth);
      case Kind::Function:
        return write_closure(value, depth);
      case Kind::Integer:
        out_ += to_decimal(value.number());
        out_ += style_.has_suffixes ? name_of(type->width) : "";
        break;
      case Kind::Signer:
        out_ += "signer(";
        write_address(value[0]);
        out_ += ')';
        break;
      default:
        return;
    }
    machine_.meter().spend(out_.size() - before);
  }

  void write_address(const Value& address) {
    const std::string digits = to_hexadecimal(address.number());
    out_ += style_.has_long_addresses ? fmt::format("@{:0>64}", digits.substr(2)) : '@' + digits;
  }

  void separate(bool breaks, std::size_t depth) {
    out_ += breaks ? '\n' + std::string(depth * 2, ' ') : " ";
    machine_.meter().spend(depth);
    if (out_.size() > machine_.options().limits.memory / sizeof(Value)) {
      machine_.heap().charge(machine_.options().limits.memory);
    }
  }

  template <typename WriteItem>
  void write_items(std::size_t count, bool breaks, std::size_t depth, const WriteItem& write_item) {
    for (std::size_t at = 0; at < count; ++at) {
      out_ += at == 0 ? "" : ",";
      separate(breaks, depth + 1);
      write_item(at);
    }
    if (count > 0) {
      separate(breaks, depth);
    }
  }

  void write_vector(const Value& vector, const Type* element, std::size_t depth) {
    if (element == types::integer(Width::U8)) {
      const std::string bytes = machine_.heap().text(vector);
      out_ += fmt::format("0x{:02x}", fmt::join(std::as_bytes(std::span(bytes)), ""));
      return;
    }
    const bool is_nested = element->is(Kind::Vector) || element->is(Kind::Struct);
    out_ += '[';
    write_items(vector.size, is_nested && !style_.is_one_line, depth,
                [&](std::size_t at) { write(vector[at], element, depth + 1); });
    out_ += ']';
  }

  void write_string(const Value& bytes) {
    out_ += '"';
    for (const char character : machine_.heap().text(bytes)) {
      out_ += character == '"' || character == '\\' ? "\\" : "";
      out_ += character;
    }
    out_ += '"';
  }

  void write_struct(const Value& value, const Type* type, std::size_t depth) {
    const Struct& structure = *type->structure;
    const Variant& variant = structure.variants[value.variant];
    const auto type_at = [&](std::size_t at) {
      return field_type(machine_, type, variant.fields[at]);
    };
    const bool holds_vector = !structure.is_enum && value.size == 1 && type_at(0)->is(Kind::Vector);
    if (holds_vector && is_standard(type, "string", "String")) {
      return write_string(value[0]);
    }
    if ((holds_vector || structure.is_enum) && is_standard(type, "option", "Option")) {
      const Value& content = holds_vector ? value[0] : value;
      out_ += content.size == 0 ? "None" : "Some(";
      if (content.size > 0) {
        write(content[0], holds_vector ? type_at(0)->element() : type_at(0), depth);
        out_ += ')';
      }
      return;
    }
    out_ += structure.is_enum      ? fmt::format("{}{{", variant.name)
            : style_.has_type_tags ? type_tag(type) + " {"
                                   : fmt::format("{} {{", structure.name);
    if (value.size == 0 && !structure.is_enum) {
      write_items(1, !style_.is_one_line, depth,
                  [&](std::size_t) { out_ += "dummy_field: false"; });
    }
    write_items(value.size, !style_.is_one_line, depth, [&](std::size_t at) {
      out_ += fmt::format("{}{}: ", variant.is_positional ? "_" : "", variant.fields[at].name);
      write(value[at], type_at(at), depth + 1);
    });
    out_ += '}';
  }

  void write_closure(const Value& closure, std::size_t depth) {
    const Instance& instance = *closure[0].pointer<Instance>();
    if (instance.lambda != nullptr) {
      throw Failure(Status::Unsupported,
                    "it formats a lambda, whose name only the Aptos compiler knows");
    }
    out_ += full_name(*instance.function) + type_arguments_tag(instance.type_arguments) + '(';
    std::size_t next = 2;
    std::size_t position = 0;
    for (std::uint64_t mask = closure[1].bits; mask != 0; mask >>= 1, ++position) {
      if ((mask & 1) == 0) {
        out_ += '_';
      } else {
        write(closure[next++],
              machine_.program().model().types().substitute(
                  instance.function->parameters[position].type, instance.type_arguments),
              depth + 1);
      }
      out_ += ',';
      separate(!style_.is_one_line, depth + 1);
    }
    out_ += position > 0 ? "..)" : ")";
  }

  Machine& machine_;
  Style style_;
  std::string out_;
};

}  // namespace

std::string format_value(Machine& machine, const Value& value, const Type* type, Style style) {
  return Formatter(machine, style).run(value, type);
}

std::string type_arguments_tag(Types arguments) {
  return arguments.empty() ? "" : fmt::format("<{}>", tags(arguments));
}

std::string type_tag(const Type* type) {
  switch (type->kind) {
    case Kind::Struct:
      return full_name(*type->structure) + type_arguments_tag(type->arguments);
    case Kind::Vector:
      return "vector" + type_arguments_tag(type->arguments);
    case Kind::Reference:
      return '&' + type_tag(type->element());
    case Kind::MutableReference:
      return "&mut " + type_tag(type->element());
    case Kind::Function:
      return fmt::format("|{}|({}){}", tags(type->parameters()),
                         tags(flattened(type->arguments.back())),
                         type->abilities == 0 ? "" : " has " + describe(type->abilities));
    default:
      return describe(type);
  }
}

}  // namespace assay::move
