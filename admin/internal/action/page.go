package action

import (
	"cmp"
	"regexp"
)

const (
	defaultPageLimit = 50
	maxPageLimit     = 1000
)

var cursorPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{0,64}$`)

// ErrBadCursor refuses a cursor that no page has given out.
var ErrBadCursor = Invalid("cursor", "admin:bad_cursor", "must be the next_cursor of an earlier page")

// AfterAllIDs sorts after every id, and so starts a list that runs newest first.
const AfterAllIDs = "~"

// Page asks for a part of a list.
type Page struct {
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
	Limit  int    `query:"limit" doc:"From 1 to 1,000; 50 by default."`
}

// ReadPage checks a page and reads its rows. It asks for one row more than the
// limit, so that the last page has no cursor.
func ReadPage[Row any](p Page, cursorOf func(Row) string, read func(limit int) ([]Row, error)) (_ []Row, next *string, _ error) {
	limit := cmp.Or(p.Limit, defaultPageLimit)
	if limit < 1 || limit > maxPageLimit {
		return nil, nil, Invalid("limit", "admin:bad_limit", "must be from 1 to %d", maxPageLimit)
	}
	if !cursorPattern.MatchString(p.Cursor) {
		return nil, nil, ErrBadCursor
	}
	rows, err := read(limit + 1)
	if err != nil || len(rows) <= limit {
		return rows, nil, err
	}
	return rows[:limit], new(cursorOf(rows[limit-1])), nil
}

// DescribeAll converts rows for an answer. It never returns nil, so that an empty list is [] in JSON.
func DescribeAll[Row, Shown any](rows []Row, describe func(Row) Shown) []Shown {
	shown := make([]Shown, len(rows))
	for i, row := range rows {
		shown[i] = describe(row)
	}
	return shown
}
