package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
)

// text collects a result for people. Cells that end in a tab line up.
type text struct{ bytes.Buffer }

func (t *text) line(format string, args ...any) {
	t.Write(fmt.Appendf(nil, format+"\n", args...))
}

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
	if _, err := t.WriteTo(table); err != nil {
		return err
	}
	return table.Flush()
}

// note writes to standard error, whose failure there is nobody to tell of.
func (e *env) note(format string, args ...any) { _, _ = fmt.Fprintf(e.stderr, format+"\n", args...) }

func (e *env) warn(warnings []string) {
	for _, warning := range warnings {
		e.note("warning: %s", warning)
	}
}

func (e *env) fail(err error) {
	e.note("redrain: %v", err)
	if e.JSON && !e.printed {
		_ = e.print(map[string]string{"error": err.Error()}, nil) // it stands on standard error already
	}
}

// count writes "1 point" or "6,605 points".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(strconv.FormatInt(int64(n), 10)) + " " + noun
}

// grouped puts commas between the thousands of a number that is not negative.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
