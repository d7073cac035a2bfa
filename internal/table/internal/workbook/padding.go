package workbook

import (
	"bytes"
	"regexp"
	"strings"
)

// maxPaddingBytes bounds what one cell can cost. No id's format is so long.
const maxPaddingBytes = 64

var (
	// zeroPadding matches formats such as 00000, 000\-000 and "S"0000. Sections after
	// the first are for negative numbers, zero and text, which are no ids.
	zeroPadding = regexp.MustCompile(`^((?:"[^"]*"|\\.|[-# ])*00(?:"[^"]*"|\\.|[-0 ]|_.)*)(?:;.*)?$`)
	formatToken = regexp.MustCompile(`"[^"]*"|[\\_]?.`)
)

// padding is a number format that only pads whole numbers with zeros, and sets text among
// their digits. It is applied here, since a library parses the format anew for each cell.
type padding struct {
	// texts stand before, between and after the places for digits.
	texts []string
	zeros int // how many of the last places show a 0 for a missing digit
}

// parsePadding returns nil for any other format.
func parsePadding(code string) *padding {
	found := zeroPadding.FindStringSubmatch(code)
	if found == nil || len(found[1]) > maxPaddingBytes {
		return nil
	}
	p := &padding{texts: []string{""}}
	for _, token := range formatToken.FindAllString(found[1], -1) {
		switch last := &p.texts[len(p.texts)-1]; token[0] {
		case '0', '#':
			p.texts, p.zeros = append(p.texts, ""), p.zeros+strings.Count(token, "0")
		case '"':
			*last += strings.Trim(token, `"`)
		case '_': // a gap as wide as the next letter
			*last += " "
		default:
			*last += strings.TrimPrefix(token, `\`)
		}
	}
	return p
}

// appendTo fills the places from the right. Digits that are left over stand in the first.
func (p *padding) appendTo(text, number []byte) []byte {
	digits, negative := bytes.CutPrefix(number, []byte("-"))
	if negative {
		text = append(text, '-')
	}
	text = append(text, p.texts[0]...)
	for i, after := range p.texts[1:] {
		switch places := len(p.texts) - 1 - i; {
		case len(digits) >= places:
			text, digits = append(text, digits[:len(digits)-places+1]...), digits[len(digits)-places+1:]
		case places <= p.zeros:
			text = append(text, '0')
		}
		text = append(text, after...)
	}
	return text
}
