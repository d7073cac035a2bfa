package action

import (
	"regexp"
	"slices"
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

// IDPattern matches the id of a set, a merchant or a token.
var IDPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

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
