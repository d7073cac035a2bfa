package action

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/redrain/redrain/admin/internal/rest"
)

// Ref names one thing by its id.
type Ref struct {
	ID string `path:"id" json:"-"`
}

// Outcome says whether a request made a difference.
type Outcome struct {
	Changed bool `json:"changed"`
}

// Download is a file that is written as it is sent.
type Download = rest.File

// MaxSheetRows is what a sheet of Excel holds under its header.
const MaxSheetRows = 1<<20 - 1

// CheckChoice refuses a value that is neither empty nor one of the choices.
func CheckChoice[Choice ~string](field, value string, choices ...Choice) error {
	if value != "" && !slices.Contains(choices, Choice(value)) {
		return Invalid(field, "admin:bad_choice", "must be one of %v", choices)
	}
	return nil
}

// maxRemarkBytes leaves room for the actor's name in the ledger's record.
const maxRemarkBytes = 700

// CheckRemark refuses a reason, note or reference that the ledger could not store.
func CheckRemark(field, remark string) error {
	if len(remark) > maxRemarkBytes || !utf8.ValidString(remark) {
		return Invalid(field, "admin:too_long", "must be UTF-8 text of at most %d bytes", maxRemarkBytes)
	}
	return nil
}

// RequireRemark is [CheckRemark] for text that must be given.
func RequireRemark(field, remark string) error {
	if strings.TrimSpace(remark) == "" {
		return Invalid(field, "admin:required", "must not be empty")
	}
	return CheckRemark(field, remark)
}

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

// Offset reads the cursor of a list that is paged by the number of rows before.
func (p Page) Offset() (int, error) {
	skipped, err := strconv.Atoi("0" + p.Cursor)
	if err != nil {
		return 0, ErrBadCursor
	}
	return skipped, nil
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
