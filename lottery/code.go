package lottery

import (
	"crypto/rand"
	"strings"

	"golang.org/x/text/width"
)

const codeDigits = 12

// newCode returns a coupon code of 60 random bits, such as 7K3M-Q9XD-2HVB.
func newCode() string {
	var bits [8]byte
	rand.Read(bits[:])
	return groupCode(idEncoding.EncodeToString(bits[:])[:codeDigits])
}

func groupCode(digits string) string { return digits[:4] + "-" + digits[4:8] + "-" + digits[8:] }

var misreadings = strings.NewReplacer("-", "", " ", "", "O", "0", "I", "1", "L", "1")

// asGenerated returns the generated code that a person may have meant, in any
// case and grouping, or "" if it cannot be one.
func asGenerated(typed string) string {
	digits := misreadings.Replace(strings.ToUpper(width.Narrow.String(typed)))
	if len(digits) != codeDigits || strings.Trim(digits, base32Digits) != "" {
		return ""
	}
	return groupCode(digits)
}
