package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// text collects a result for people. Cells that end in a tab line up. Only a
// format can break a line or a cell: whatever is in its arguments is escaped.
type text struct{ bytes.Buffer }

func (t *text) line(format string, args ...any) {
	args = slices.Clone(args)
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = untrusted(s)
		}
	}
	t.Write(fmt.Appendf(nil, format+"\n", args...))
}

// figures writes a table whose first column is labels, and whose others are aligned to the right.
func (t *text) figures(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for _, row := range rows {
		line := fmt.Sprintf("  %-*s", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			line += fmt.Sprintf("  %*s", widths[i], row[i])
		}
		t.line("%s", line)
	}
}

// untrusted is text that anyone may have written.
type untrusted string

// Format leaves the escaping to %q where that is asked for.
func (u untrusted) Format(f fmt.State, verb rune) {
	s := string(u)
	if verb != 'q' {
		s = printable(s)
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), s) // it writes to memory
}

// printable spells out what a terminal would obey instead of showing.
func printable(s string) string {
	const emojiJoiner = '\u200d'
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || r == emojiJoiner {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

func moment(t time.Time) string { return t.Format(time.RFC3339) }
