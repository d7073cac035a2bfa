package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/redrain/redrain/internal/message"
)

// place is where a value stands in a file.
type place struct {
	line int
	path string
}

// report gathers problems: the first maxProblems in full, the rest as a count.
type report struct {
	listed Problems
	count  int
}

func (r *report) add(at place, format string, args ...any) {
	if r.count++; r.count <= maxProblems {
		cause := message.New("", format, args...)
		r.listed = append(r.listed, Problem{Line: max(1, at.line), Path: at.path, Message: cause.Text, Cause: cause})
	}
}

func (r *report) full() bool { return r.count >= maxProblems }

func (r *report) problems() Problems {
	sorted := slices.SortedStableFunc(slices.Values(r.listed), func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	if rest := r.count - len(sorted); rest > 0 {
		sorted = append(sorted, Problem{Line: sorted[len(sorted)-1].Line, Message: fmt.Sprintf("and %d more", rest)})
	}
	return sorted
}

// closest returns the known word that word is most likely a slip for, or "".
func (r *report) closest(word string, known []string) (best string) {
	if r.full() || len(word) > maxIDBytes {
		return ""
	}
	length := utf8.RuneCountInString(word)
	limit := max(min(2, length/2), length/3)
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}

// suggest returns a question for a likely slip, and else the advice.
func (r *report) suggest(word string, known []string, advice string) string {
	if best := r.closest(word, known); best != "" {
		return "did you mean " + quote(best) + "?"
	}
	return advice
}

func suggestKey[T any](r *report, word string, known map[string]T, advice string) string {
	if r.full() {
		return advice
	}
	return r.suggest(word, slices.Sorted(maps.Keys(known)), advice)
}
