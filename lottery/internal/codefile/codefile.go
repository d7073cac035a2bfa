// Package codefile reads a partner's list of coupon codes.
package codefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/redrain/redrain/internal/message"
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

	lines   map[string]int64
	faults  []string
	leftOut int
	doubted bool
}

// Read takes one code a line, or a table. Column names the codes' column, by
// name or by number from 1; "" leaves it to the header.
func Read(ctx context.Context, file io.Reader, column string, options table.Options) (_ *List, err error) {
	options.IsHeader = func(row table.Row) bool { return len(headedColumns(row, column)) > 0 }
	opened, err := table.Open(file, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	rows, err := opened.Rows()
	if err != nil {
		return nil, err
	}
	list := &List{lines: map[string]int64{}}
	if err := list.read(ctx, rows, column); err != nil {
		return nil, err
	}
	list.Warnings = append(message.Texts(opened.Warnings()), list.Warnings...)
	return list, list.check()
}

func (l *List) read(ctx context.Context, rows *table.Reader, column string) error {
	first, err := firstRows(rows)
	if err != nil || len(first) == 0 {
		return err
	}
	at, err := findLayout(first, column)
	if err != nil {
		return err
	}
	l.Warnings = at.warnings
	for _, row := range first[at.start:] {
		l.add(row, at)
	}
	for n := len(first) - at.start; len(l.faults) < faultsListed; n++ {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if n >= maxCodes {
			return fmt.Errorf("the file has more than %d codes; split it, and import each part", maxCodes)
		}
		l.add(row, at)
	}
	return nil
}

func (l *List) add(row table.Row, at layout) {
	if reason := at.whyNoCode(row); reason != "" {
		if l.leftOut++; l.leftOut <= faultsListed {
			l.Warnings = append(l.Warnings, leftOut(row, reason))
		}
		return
	}
	cell := codeIn(row.Cell(at.column))
	if problem := problemOf(cell, row.Filled() > 1 && at.lone); problem != "" {
		l.faults = append(l.faults, fmt.Sprintf("line %d, column %d: %s %s", row.Line, at.column+1, table.Quote(cell), problem))
		return
	}
	if at.noProse && !l.doubted && shapeOf(cell).prose {
		l.doubted = true
		l.Warnings = append(l.Warnings, fmt.Sprintf("line %d: %s was taken for a code, though it is unlike the others", row.Line, table.Quote(cell)))
	}
	entry := Entry{string(cell), row.Line}
	if first, seen := l.lines[entry.Code]; seen {
		l.Repeats = append(l.Repeats, Repeat{entry, first})
		return
	}
	l.Codes, l.lines[entry.Code] = append(l.Codes, entry), row.Line
}

func (l *List) check() error {
	switch {
	case len(l.faults) > 0:
		return errors.New("the file has bad rows, so nothing was imported:\n  " + strings.Join(l.faults[:min(len(l.faults), faultsListed)], "\n  "))
	case len(l.Codes) == 0:
		return errors.New("the file has no codes; put one on each line")
	}
	if more := l.leftOut - faultsListed; more > 0 {
		l.Warnings = append(l.Warnings, fmt.Sprintf("left out %d more lines that hold no code", more))
	}
	if first := l.Codes[0]; strings.Contains(first.Code, " ") {
		l.Warnings = append(l.Warnings, fmt.Sprintf("line %d: %q was taken for one code, spaces and all; if it is more, put one code on a line", first.Line, first.Code))
	}
	if short, ok := lostZeros(l.Codes); ok {
		l.Warnings = append(l.Warnings, fmt.Sprintf("line %d: %q is shorter than most codes; check that Excel has not dropped zeros in front of it", short.Line, short.Code))
	}
	return nil
}
