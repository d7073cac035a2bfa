package charset

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// fewLetters are too few to judge a text by.
const fewLetters = 6

// tally counts the letters beyond ASCII, and those that no writer would put there.
type tally struct{ all, odd int }

func (t tally) oddAtMost(percent int) bool { return t.odd*100 <= t.all*percent }

func (t *tally) add(usual bool) {
	if t.all++; !usual {
		t.odd++
	}
}

func chineseTally(text []byte) (t tally) {
	for _, r := range string(text) {
		if r >= utf8.RuneSelf {
			t.add(isCommonChinese(r))
		}
	}
	return t
}

func isCommonChinese(r rune) bool { return r <= 0xffff && commonChinese()[r] }

// commonChinese holds the punctuation and everyday letters that GB 2312 and
// Big5 each keep in a range of their own.
var commonChinese = sync.OnceValue(func() *[0x10000]bool {
	var common [0x10000]bool
	mark := func(set *charset, firstLead, lastLead, firstTrail byte) {
		for lead := firstLead; lead <= lastLead; lead++ {
			for trail := firstTrail; trail < 0xff; trail++ {
				text, ok := set.decode([]byte{lead, trail})
				if r, _ := utf8.DecodeRune(text); ok && r <= 0xffff {
					common[r] = true
				}
			}
		}
	}
	mark(gb18030, 0xa1, 0xa1, 0xa1)
	mark(gb18030, 0xa3, 0xa3, 0xa1)
	mark(gb18030, 0xb0, 0xd7, 0xa1)
	mark(big5, 0xa4, 0xc5, 0x40)
	return &common
})

func westernTally(raw []byte) (t tally) {
	at := func(i int) rune {
		if i < 0 || i >= len(raw) || raw[i] == 0xa0 {
			return ' '
		}
		return charmap.Windows1252.DecodeByte(raw[i])
	}
	for i, c := range raw {
		if c >= utf8.RuneSelf {
			t.add(isUsualInTheWest(at(i-2), at(i-1), at(i), at(i+1), at(i+2)))
		}
	}
	return t
}

// isUsualInTheWest judges r among its neighbours: accents come singly or in
// pairs within a word, and signs stand at a word's edge.
func isUsualInTheWest(before2, before, r, after, after2 rune) bool {
	high := func(r rune) bool { return r >= utf8.RuneSelf }
	letter := func(r rune) bool { return !high(r) && unicode.IsLetter(r) }
	switch {
	case r == ' ':
		return true
	case high(before) && high(after), high(before) && high(before2), high(after) && high(after2):
		return false
	case high(before) && !letter(before2) && !letter(after), high(after) && !letter(before) && !letter(after2):
		return false
	case strings.ContainsRune("’´·–—\u00ad°ºª®™©…", r):
		return true
	case strings.ContainsRune("€£¥§«»“”„‘•¿¡²³½¼¾×±µ", r):
		return !unicode.IsLetter(before) || !unicode.IsLetter(after)
	case unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after) && after != 'ß'):
		return false
	}
	return unicode.IsLetter(r) && !strings.ContainsRune("ƒˆýÝþÞðÐŸ", r)
}
