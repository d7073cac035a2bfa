package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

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
	if _, err := t.WriteTo(table); err != nil {
		return err
	}
	return table.Flush()
}

// note writes to standard error, whose failure there is nobody to tell of.
func (e *env) note(format string, args ...any) { _, _ = fmt.Fprintf(e.stderr, format+"\n", args...) }

func (e *env) warn(warnings []string) {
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
		_ = e.print(map[string]string{"error": err.Error()}, nil) // it stands on standard error already
	}
}
