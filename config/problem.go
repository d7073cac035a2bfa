package config

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// Problem is one mistake in a campaign file, or one warning about it.
type Problem struct {
	// Line counts from 1.
	Line int `json:"line"`
	// Path leads to the value, such as "tasks[0].drops[1].stock".
	Path string `json:"path"`
	// Message gives the cause and a way to mend it.
	Message string `json:"message"`
	// Cause is Message as an error, from which the console words the problem in
	// other languages. Within redrain it is a message.Message.
	Cause error `json:"-"`
}

// String returns the problem on one line.
func (p Problem) String() string {
	if p.Path == "" {
		return fmt.Sprintf("line %d: %s", p.Line, p.Message)
	}
	return fmt.Sprintf("line %d: %s: %s", p.Line, p.Path, p.Message)
}

// Problems is the error of a refused campaign, in the order of its lines.
type Problems []Problem

// Error returns one line for each problem.
func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// position is where a value stands in a file.
type position struct {
	line int
	path string
}

const maxProblems = 100

// report gathers problems: the first maxProblems in full, the rest as a count.
type report struct {
	listed Problems
	count  int
}

func (r *report) add(at position, code message.Code, format string, args ...any) {
	r.addError(at, message.New(code, format, args...))
}

func (r *report) addError(at position, cause error) {
	if r.count++; r.count <= maxProblems {
		r.listed = append(r.listed, Problem{max(1, at.line), at.path, cause.Error(), cause})
	}
}

func (r *report) full() bool { return r.count >= maxProblems }

func (r *report) sorted() Problems {
	sorted := slices.SortedStableFunc(slices.Values(r.listed), func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	if rest := r.count - len(sorted); rest > 0 {
		more := message.New("campaign:more_problems", "and %d more", rest)
		sorted = append(sorted, Problem{sorted[len(sorted)-1].Line, "", more.Text, more})
	}
	return sorted
}

// meant returns the known name that find takes word for, or "". It spares the search when nobody would see the result.
func (r *report) meant(find func(string, iter.Seq[string]) string, word string, known iter.Seq[string]) string {
	if r.full() || len(word) > maxIDBytes {
		return ""
	}
	return find(word, known)
}

// suggest asks whether a known id was meant, or else returns the advice.
func suggest[T any](r *report, id string, known map[string]T, advice string) string {
	return askOr(r.meant(spelling.Misspelled, id, maps.Keys(known)), advice)
}

func askOr(meant, advice string) string {
	if meant == "" {
		return advice
	}
	return "did you mean " + quote(meant) + "?"
}

// quote makes a user's text safe and short enough for a message.
func quote(text string) string {
	const maxBytes = 80
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return strconv.Quote(text)
}
