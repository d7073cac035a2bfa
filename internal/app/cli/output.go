package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/mattn/go-isatty"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// print writes the command's one result: as JSON, or as describe words it.
func (e *env) print(result any, describe func(*text)) error {
	e.printed = true
	if e.JSON {
		encoder := json.NewEncoder(e.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var t text
	describe(&t)
	table := tabwriter.NewWriter(e.stdout, 0, 0, 2, ' ', 0)
	_, err := t.WriteTo(table)
	return cmp.Or(err, table.Flush())
}

// note writes to standard error. A failure there has nowhere to be reported.
func (e *env) note(format string, args ...any) { _, _ = fmt.Fprintf(e.stderr, format+"\n", args...) }

func (e *env) warn(warnings ...string) {
	for _, warning := range warnings {
		e.note("warning: %s", printable(warning))
	}
}

func (e *env) fail(err error) {
	_, fromLedger := errors.AsType[*lottery.Refusal](err)
	lines := []string{err.Error()} // a refusal is one line, whatever text it quotes
	if !fromLedger {
		lines = strings.Split(err.Error(), "\n")
	}
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	e.note("redrain: %s", strings.Join(lines, "\n"))
	if e.JSON && !e.printed {
		_ = e.print(map[string]string{"error": err.Error()}, nil) // standard error has it already
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// text collects a result for people. Cells that end in a tab line up. Only a
// format can end a line or a cell: its string arguments are escaped.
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

// printable escapes control characters, which a terminal would act on instead of showing.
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

// remarks takes pairs of a label and a value, and leaves out those whose value is empty.
func remarks(pairs ...string) string {
	var b strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			b.WriteString("; " + pairs[i] + ": " + pairs[i+1])
		}
	}
	return b.String()
}

func moment(t time.Time) string { return t.Format(time.RFC3339) }

func number(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

// count writes "1 point" or "6,605 points".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(int64(n)) + " " + noun
}

func decimal(n float64, decimals int) string {
	return grouped(strconv.FormatFloat(n, 'f', decimals, 64))
}

// grouped puts commas between the thousands of a number that is not negative.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

func money(currency config.Currency, minor int64) string {
	return grouped(currency.Format(minor)) + " " + currency.Code
}

// pageFlags are the flags of every list.
type pageFlags struct {
	Limit  int    `default:"50" help:"How many to list, up to 1,000."`
	Cursor string `placeholder:"ID" help:"Go on where an earlier list ended."`
}

func (f pageFlags) page() admin.Page { return admin.Page{Cursor: f.Cursor, Limit: f.Limit} }

func describeMore(t *text, next *string) {
	if next != nil {
		t.line("There are more: add --cursor %s", *next)
	}
}
