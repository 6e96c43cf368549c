/* engine verify: judges one line of ANSWERS for each case. */
#include "display.h"

#include <inttypes.h>
#include <string.h>

typedef struct answers {
  const char *name;
  const char *rest, *end;
  uint64_t lines_read;
} answers;

static const struct {
  const char *name;
  exit_code code;
} JUDGEMENTS[] = {
    [PZ_ANSWER_RIGHT] = {"right", EXIT_ANSWERED},
    [PZ_ANSWER_LONGER] = {"valid, not shortest", EXIT_ANSWERED},
    [PZ_ANSWER_VALID] = {"valid", EXIT_ANSWERED},
    [PZ_ANSWER_UNDECIDED] = {"undecided", EXIT_LIMIT},
    [PZ_ANSWER_WRONG] = {"wrong", EXIT_WRONG_ANSWER},
};

/* An empty line is an answer too: no moves. NULL past the last line. */
static const char *next_line(answers *answers, size_t *length) {
  const char *line = answers->rest, *at = line;
  if (line == answers->end) return NULL;
  while (at < answers->end && *at != '\n' && *at != '\r') at++;
  *length = (size_t)(at - line);
  if (at < answers->end && *at++ == '\r' && at < answers->end && *at == '\n') at++;
  answers->rest = at;
  answers->lines_read++;
  return line;
}

static void print_json(uint64_t number, const pz_verdict *verdict) {
  json line = {0};
  json_open(&line, NULL, '{');
  json_count(&line, "case", number);
  json_text(&line, "verdict",
            verdict->judgement == PZ_ANSWER_LONGER ? "longer"
                                                   : JUDGEMENTS[verdict->judgement].name);
  json_text(&line, "message", verdict->message);
  if (verdict->cost >= 0) json_integer(&line, "cost", verdict->cost);
  if (verdict->shortest >= 0) json_integer(&line, "shortest", verdict->shortest);
  if (verdict->illegal_move) json_count(&line, "illegal_move", verdict->illegal_move);
  if (verdict->position) json_text(&line, "position", verdict->position);
  if (verdict->limit) json_text(&line, "limit", limit_name(verdict->limit));
  json_close(&line, '}');
}

static exit_code verify_case(command *command, pz_case *level, void *user) {
  static const pz_verdict MISSING = {PZ_ANSWER_WRONG, "there is no answer to it", .cost = -1,
                                     .shortest = -1};
  answers *answers = user;
  uint64_t number = pz_case_number(level);
  const char *line;
  size_t length = 0;
  do line = next_line(answers, &length);
  while (line && answers->lines_read < number);
  const pz_verdict *verdict = &MISSING;
  exit_code code = EXIT_ANSWERED;
  if (line)
    code = check_status(command, pz_verify(level, line, length, &command->solve_options, &verdict));
  if (code) return code;
  if (verdict->outcome == PZ_CANCELLED) return EXIT_INTERRUPTED;
  begin_answer();
  if (command->json) {
    print_json(number, verdict);
  } else {
    printf("Case %" PRIu64 ": %s: ", number, JUDGEMENTS[verdict->judgement].name);
    print_plain(verdict->message);
    putchar('\n');
    if (verdict->position) print_drawing(verdict->position, 4);
  }
  return end_answer() ? JUDGEMENTS[verdict->judgement].code : EXIT_FAULT;
}

static exit_code refuse_extra_answers(answers *answers) {
  size_t length;
  for (const char *line; (line = next_line(answers, &length));)
    for (size_t at = 0; at < length; at++)
      if (line[at] != ' ' && line[at] != '\t')
        return complain(EXIT_WRONG_ANSWER, "%s:%" PRIu64 ": an answer to no case", answers->name,
                        answers->lines_read);
  return EXIT_ANSWERED;
}

static exit_code verify(command *command) {
  if (strcmp(command->operands[1], "-") == 0 && strcmp(command->operands[2], "-") == 0)
    return complain(EXIT_USAGE, "INPUT and ANSWERS cannot both be standard input");
  file_text file;
  exit_code code = read_file(command, command->operands[2], &file);
  if (code) return code;
  answers answers = {file.name, file.bytes, file.bytes + file.length, 0};
  if (file.length >= 3 && memcmp(file.bytes, "\xef\xbb\xbf", 3) == 0) answers.rest += 3;
  if (file.length && memchr(file.bytes, 0, file.length))
    code = complain(EXIT_USAGE, "%s: expected text in UTF-8, found a zero byte", file.name);
  else
    code = for_each_case(command, command->operands[1], verify_case, &answers);
  bool read_all = code == EXIT_ANSWERED || code == EXIT_WRONG_ANSWER;
  if (read_all && command->shards == 1 && !was_interrupted() && refuse_extra_answers(&answers))
    code = EXIT_WRONG_ANSWER;
  free_file(&file);
  return code;
}

const verb VERIFY_VERB = {
    .name = "verify",
    .operands = "PUZZLE.lua INPUT ANSWERS",
    .about = "Replay answers, one line a case, and say which are wrong or not shortest",
    .least_operands = 3,
    .most_operands = 3,
    .loads_puzzle = true,
    .run = verify,
};
