#include "workbench/output.h"

#include <string.h>

enum { WRITE_FROM = 1 << 15 };

pz_status output_flush(output *output, bool all, fault *fault) {
  text *text = &output->text;
  if (text->failed) return fail_for_memory(fault);
  if (text->length < (all ? 1 : WRITE_FROM)) return PZ_OK;
  if (!output->write(output->user, text->bytes, text->length))
    return fail(fault, PZ_ERROR_SYSTEM, "the output could not be written");
  text_clear(text);
  return PZ_OK;
}

/* The bytes in the character that begins here; 0 if they are not UTF-8. */
static size_t character_length(const unsigned char *bytes) {
  static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
  if (bytes[0] < 0x80) return 1;
  size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return 0;
  uint32_t code = bytes[0] & (0xffU >> (length + 1));
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  return code >= LEAST[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

/* `escape` appends what stands for an ASCII character. */
static void add_escaped(text *out, const char *string, void (*escape)(text *, char)) {
  while (*string) {
    size_t length = character_length((const unsigned char *)string);
    if (length == 1)
      escape(out, *string);
    else
      text_add(out, length ? string : "\xef\xbf\xbd", length ? length : 3);
    string += length ? length : 1;
  }
}

static void escape_json(text *out, char character) {
  if (character == '\n')
    text_add_string(out, "\\n");
  else if (character < ' ' || strchr("\"\\<>&", character))
    text_format(out, "\\u%04x", (unsigned)character);
  else
    text_add(out, &character, 1);
}

void text_add_json(text *out, const char *string) {
  if (!string) {
    text_add_string(out, "null");
    return;
  }
  text_add_string(out, "\"");
  add_escaped(out, string, escape_json);
  text_add_string(out, "\"");
}

static void escape_dot(text *out, char character) {
  switch (character) {
  case '\n': text_add_string(out, "\\l"); break;
  case '"': text_add_string(out, "\\\""); break;
  case '\\': text_add_string(out, "\\\\"); break;
  case '&': text_add_string(out, "&amp;"); break;
  default: text_add(out, character < ' ' ? " " : &character, 1);
  }
}

void text_add_dot(text *out, const char *string) {
  text_add_string(out, "\"");
  add_escaped(out, string, escape_dot);
  bool has_lines = strchr(string, '\n') && string[strlen(string) - 1] != '\n';
  text_add_string(out, has_lines ? "\\l\"" : "\"");
}
