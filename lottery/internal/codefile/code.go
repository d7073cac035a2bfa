package codefile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/redrain/redrain/internal/table"
)

const digits = "0123456789"

var formulaError = regexp.MustCompile(`^#(N/A|NV|[A-Z/0¡¿]+[!?]|#+)$`)

// codeIn takes off the apostrophe that keeps Excel from reading a number or a formula.
func codeIn(cell []byte) []byte {
	if rest, ok := bytes.CutPrefix(cell, []byte("'")); ok && len(bytes.Trim(rest, digits)) == 0 {
		return rest
	}
	return table.Unguard(cell)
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
	case code[0] == '#' && formulaError.Match(code):
		return "is the error of a formula; mend the formula, or delete the row"
	case string(code) == `\N` || bytes.EqualFold(code, []byte("null")):
		return "is how a database writes that there is none; fill in the code, or delete the row"
	case bytes.ContainsFunc(code, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }):
		return "holds a character that cannot be seen or typed; remove it"
	}
	return ""
}

// lostZeros finds a short code among numbers that are mostly equally long, and
// of which none starts with a zero.
func lostZeros(codes []Entry) (short Entry, found bool) {
	longest, full := 0, 0
	for _, entry := range codes {
		if entry.Code[0] == '0' || strings.Trim(entry.Code, digits) != "" {
			return Entry{}, false
		}
		longest = max(longest, len(entry.Code))
	}
	for _, entry := range codes {
		if len(entry.Code) == longest {
			full++
		} else if !found {
			short, found = entry, true
		}
	}
	return short, found && full*2 > len(codes)
}
