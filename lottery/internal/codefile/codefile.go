// Package codefile reads a partner's list of coupon codes.
package codefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/redrain/redrain/internal/table"
)

const (
	maxCodes     = 5_000_000
	maxCodeBytes = 255
	faultsListed = 20
)

// Entry is one code and where it stands.
type Entry struct {
	Code string
	Line int64
}

// Repeat is a code that an earlier line has too.
type Repeat struct {
	Entry
	FirstLine int64
}

// List is a whole file. Codes are kept to the letter, and in the file's order.
type List struct {
	Codes    []Entry
	Repeats  []Repeat
	Warnings []string

	lines  map[string]int64
	faults []string
}

// Read takes one code a line, or a table. Column names the codes' column, by
// name or by number from 1; "" leaves it to the header.
func Read(ctx context.Context, file io.Reader, column string) (*List, error) {
	rows, err := table.NewReader(file)
	if err != nil {
		return nil, err
	}
	list := &List{lines: map[string]int64{}}
	var at layout
	for n := 0; len(list.faults) < faultsListed; n++ {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && n == 0 {
			at, err = findLayout(row, column)
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if n > maxCodes {
			return nil, fmt.Errorf("the file has more than %d codes; split it, and import each part", maxCodes)
		}
		if n > 0 || !at.header {
			list.add(row, at)
		}
	}
	return list, list.check()
}

func (l *List) add(row table.Row, at layout) {
	cell := row.Cell(at.column)
	if problem := problemOf(cell, filledCells(row) > 1 && at.lone); problem != "" {
		l.faults = append(l.faults, fmt.Sprintf("line %d, column %d: %s %s", row.Line, at.column+1, table.Quote(cell), problem))
		return
	}
	entry := Entry{string(cell), row.Line}
	if first, seen := l.lines[entry.Code]; seen {
		l.Repeats = append(l.Repeats, Repeat{entry, first})
		return
	}
	l.Codes, l.lines[entry.Code] = append(l.Codes, entry), row.Line
}

func problemOf(code []byte, strayCells bool) string {
	switch {
	case strayCells:
		return "has more cells beside it; put one code on a line, or choose the column with --column"
	case len(code) == 0:
		return "is empty; fill in the code, or delete the row"
	case len(code) > maxCodeBytes:
		return fmt.Sprintf("is longer than %d bytes; check that this is the column of the codes", maxCodeBytes)
	case table.IsRounded(code):
		return "is a long number that Excel has rounded; format the column as text, and fill it again from the original"
	case bytes.ContainsFunc(code, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return "holds a character that cannot be seen or typed; remove it"
	}
	return ""
}

func (l *List) check() error {
	switch {
	case len(l.faults) > 0:
		return errors.New("the file has bad rows, so nothing was imported:\n  " + strings.Join(l.faults, "\n  "))
	case len(l.Codes) == 0:
		return errors.New("the file has no codes; put one on each line")
	}
	return nil
}
