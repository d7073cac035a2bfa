package charset

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	sampleWords = 4
	// wordLetters is the length of a word in a sample, of which wordLead may come before its first letter beyond ASCII.
	wordLetters, wordLead = 24, 12
	// maxSearchedBlocks is 256 MiB of ASCII.
	maxSearchedBlocks = 4096
)

// common are the encodings that Excel saves CSV in around the world.
var common = []struct{ name, script string }{
	{"utf-8", "Unicode"}, {"gb18030", "Simplified Chinese"}, {"big5", "Traditional Chinese"}, {"shift_jis", "Japanese"}, {"euc-kr", "Korean"},
	{"windows-1252", "Western European"}, {"windows-1250", "Central European"}, {"windows-1251", "Cyrillic"}, {"windows-1253", "Greek"},
	{"windows-1254", "Turkish"}, {"windows-874", "Thai"}, {"windows-1258", "Vietnamese"}, {"windows-1256", "Arabic"},
	{"windows-1255", "Hebrew"}, {"windows-1257", "Baltic"},
}

// Sample is a few words of a file as one encoding reads them.
type Sample struct {
	Encoding string   `json:"encoding"`
	Script   string   `json:"script"` // what people know the encoding by, in English
	Words    []string `json:"words"`
	Chosen   bool     `json:"chosen"` // it is the encoding that was named
}

// Samples reads a file's first words beyond ASCII in each common encoding that can decode them.
// It gives none where there is nothing to choose: for ASCII, for a file that is
// marked as Unicode, and for UTF-8 unless another encoding is named.
func Samples(file io.Reader, name string) (samples []Sample) {
	named, _ := lookUp(name) // a mistyped name is one more reason to choose
	r, err := NewReader(file, "", Hints{})
	if err != nil || r.set != nil {
		return nil
	}
	var block []byte
	for n := 0; firstBeyondASCII(block) < 0; n++ {
		if err != nil || n == maxSearchedBlocks {
			return nil
		}
		block, err = r.nextBlock()
	}
	if (name == "" || named == utf8Set) && utf8.Valid(block) && !isChineseByChance(block) {
		return nil
	}
	for _, c := range common {
		set, _ := lookUp(c.name)
		if _, ok := set.decode(block); ok {
			samples = append(samples, Sample{c.name, c.script, set.sample(block), named != nil && named.Encoding == set.Encoding})
		}
	}
	return samples
}

// sample decodes a few cells, at most one of a line. Each brings a new byte beyond
// ASCII, since related encodings agree on some letters: ó, but not ń.
func (c *charset) sample(raw []byte) (words []string) {
	// Unlike |, these are never the second byte of a letter.
	isBreak := func(r rune) bool { return strings.ContainsRune(",;\t\":<>", r) }
	var seen [256]bool
	for line := range bytes.FieldsFuncSeq(raw, isLineEnd) {
		for cell := range bytes.FieldsFuncSeq(line, isBreak) {
			isNew := false
			for _, b := range cell {
				isNew, seen[b] = isNew || b >= utf8.RuneSelf && !seen[b], true
			}
			if isNew {
				text, _ := c.decode(cell[max(firstBeyondASCII(cell)-wordLead, 0):])
				words = append(words, fmt.Sprintf("%.*s", wordLetters, bytes.TrimSpace(text)))
				break
			}
		}
		if len(words) == sampleWords {
			break
		}
	}
	return words
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = fmt.Sprintf("%q", word)
	}
	return strings.Join(quoted, ", ")
}
