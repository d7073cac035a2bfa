package config

import (
	"fmt"
	"strconv"
	"strings"
)

// Problem is one fault in a campaign file, or one warning about it.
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

// quote makes a user's text safe and short enough for a message.
func quote(text string) string {
	const maxBytes = 80
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return strconv.Quote(text)
}
