package workbook

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/message"
)

const (
	exactDigits    = 15   // that Excel keeps of a number
	maxFloatBytes  = 24   // of a float64 with its sign and exponent
	maxFormatBytes = 1024 // Excel allows 255 letters
)

// IsExtreme reports whether a number may lie at the ends of a float64's range, where
// parsing takes hundreds of times longer. No id or coordinate does.
func IsExtreme(stored []byte) bool {
	const maxDigits, maxExponentDigits = 100, 2
	e := bytes.LastIndexAny(stored, "Ee")
	return len(stored) > maxDigits || e >= 0 && len(bytes.TrimLeft(stored[e+1:], "+-0")) > maxExponentDigits
}

// numbers turns stored numbers into text. It holds, by style, the number format
// if that only pads with zeros, and else nil.
type numbers []*padding

func readStyles(a *archive, part string) (numbers, error) {
	codes := map[string]string{}
	var formatIDs []string
	err := a.scan(part, maxPartBytes, func(s *scanner) {
		for s.nextChild(1) {
			for list := string(s.name); s.nextChild(2); {
				switch {
				case list == "numFmts" && s.is("numFmt"):
					if codes[s.attribute("numFmtId")] = s.attribute("formatCode"); len(codes) > maxNumberFormats {
						s.fail(tooMany(maxNumberFormats, message.New("file:number_formats", "number formats")))
					}
				case list == "cellXfs" && s.is("xf"):
					if formatIDs = append(formatIDs, s.attribute("numFmtId")); len(formatIDs) > maxStyles {
						s.fail(tooMany(maxStyles, message.New("file:cell_styles", "cell styles")))
					}
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	byID := map[string]*padding{}
	for id, code := range codes {
		if id != "" && len(code) <= maxFormatBytes {
			byID[id] = parsePadding(code)
		}
	}
	n := make(numbers, len(formatIDs))
	for style, id := range formatIDs {
		n[style] = byID[id]
	}
	return n, nil
}

// padding returns nil for style 0, which means no style.
func (n numbers) padding(style int) *padding {
	if style <= 0 || style >= len(n) {
		return nil
	}
	return n[style]
}

// checkPadding drops a style's padding, for all its cells, if padding would round this number.
func (n numbers) checkPadding(style int, stored []byte) {
	if n.padding(style) == nil {
		return
	}
	stored = bytes.TrimSpace(stored)
	if len(stored) > maxFloatBytes || IsExtreme(stored) {
		n[style] = nil
	} else if value, err := strconv.ParseFloat(string(stored), 64); err == nil && (math.Abs(value) >= math.Pow10(exactDigits) || value != math.Trunc(value)) {
		n[style] = nil
	}
}

// appendText adds a number with at most 15 digits. One that has lost digits is written as 1.2E+17,
// so that it cannot pass for an id. Extreme numbers, and text that is no number, stay as they are.
func (n numbers) appendText(text, stored []byte, style int) []byte {
	if IsExtreme(stored) {
		return append(text, stored...)
	}
	value, err := strconv.ParseFloat(string(stored), 64)
	if isNumber := err == nil && bytes.IndexByte(stored, '_') < 0; !isNumber { // Go takes 1_0 for 10
		return append(text, stored...)
	}
	start := len(text)
	text = strconv.AppendFloat(text, value, 'f', -1, 64)
	if plain := text[start:]; len(plain)-bytes.Count(plain, []byte(".")) > exactDigits {
		text = strconv.AppendFloat(text[:start], value, 'G', exactDigits, 64)
	}
	if p := n.padding(style); p != nil {
		end := len(text)
		return slices.Delete(p.appendTo(text, text[start:end]), start, end)
	}
	return text
}

// appendDate adds a date that is stored as text in the way that Excel stores
// all others: as days since its epoch. Other spellings stay as they are.
func appendDate(text, stored []byte) []byte {
	const secondsPerDay, daysBefore1970 = 24 * 60 * 60, 25569
	for _, layout := range []string{"2006-01-02T15:04:05Z", "2006-01-02 15:04:05Z", "20060102T150405Z", "20060102T150405"} {
		if t, err := time.Parse(layout, strings.ReplaceAll(string(stored), ",", ".")); err == nil {
			return strconv.AppendFloat(text, daysBefore1970+float64(t.UnixMilli())/1000/secondsPerDay, 'G', exactDigits, 64)
		}
	}
	return append(text, stored...)
}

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
