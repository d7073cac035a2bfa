package charset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
)

const encodingFlag = "--encoding"

var encodingAdvice = message.New("file:name_encoding", "save it as UTF-8, or name its encoding with "+encodingFlag+", such as gbk, big5, shift_jis, euc-kr, windows-1250 or windows-1251")

// garbled matches UTF-8 that was once opened as Windows-1252 and saved again.
var garbled = regexp.MustCompile(`[a-z]Ã[\x{a0}-\x{bf}Ÿ]|â€[™œ“]|[äåæçèé][\x{80}-\x{bf}Œ-™]{2}[äåæçèé]`)

// decode returns a block in UTF-8, or its good lines and an error.
func (r *Reader) decode(block []byte) ([]byte, error) {
	if r.set == nil {
		if firstBeyondASCII(block) < 0 {
			return block, nil
		}
		if err := r.settle(block); err != nil {
			return block[:lineStart(block, firstBeyondASCII(block))], err
		}
	}
	if r.set == utf8Set || r.set.wide {
		return r.checkUTF8(block)
	}
	// A set remembers the encoding of its last file, and the next may be Unicode.
	if !r.guessed && r.isFirstBeyondASCII(block) && utf8.Valid(block) && !isChineseByChance(block) {
		r.warnOfUTF8(block)
	}
	text, ok := r.set.decode(block)
	if bad := r.firstMisfit(block, ok); bad >= 0 {
		text, _ = r.set.decode(block[:bad])
		return text, r.misfit(block[bad:])
	}
	return text, nil
}

// settle fixes the encoding at the first block that is not all ASCII.
func (r *Reader) settle(block []byte) error {
	r.set, r.guessed = guess(block, r.hints.HasHeader), true
	if declared, _ := lookUp(r.hints.Declared); r.set != utf8Set && declared != nil && declared != utf8Set && !declared.wide {
		r.set = declared
	}
	if taken := cmp.Or(r.set, western); taken != utf8Set {
		r.guess = message.New("file:guessed_encoding", "the file is not Unicode, and was read as %s: %s; if that looks wrong, %s",
			taken.name, quoteAll(taken.sample(block)), encodingAdvice)
	}
	if r.set == nil {
		return message.New("file:undetected_encoding", "the text reads well as neither GB18030 nor Windows-1252")
	}
	return nil
}

func (r *Reader) checkUTF8(block []byte) ([]byte, error) {
	if !utf8.Valid(block) {
		bad := r.firstMisfit(block, false)
		return block[:bad], r.misfit(block[bad:])
	}
	if at := bytes.Index(block, []byte(lostLetter)); at >= 0 {
		r.warn("file:lost_letters", "%s has lost letters, because the file was once saved in a wrong encoding; export it again from its source", excerpt(block[at:]))
	}
	if r.isFirstBeyondASCII(block) {
		if at := garbled.FindIndex(block[:min(len(block), blockBytes/4)]); at != nil {
			r.warn("file:garbled", "%s looks garbled, as if the file was once opened in a wrong encoding; export it again from its source", excerpt(block[at[0]:]))
		}
	}
	return block, nil
}

// isFirstBeyondASCII is true once, for checks that the first letters are enough for.
func (r *Reader) isFirstBeyondASCII(block []byte) bool {
	first := !r.beyondASCII && firstBeyondASCII(block) >= 0
	r.beyondASCII = r.beyondASCII || first
	return first
}

func (r *Reader) warnOfUTF8(text []byte) {
	r.warn("file:looks_like_utf8", "%s looks like UTF-8, but was read as %s; check "+encodingFlag, excerpt(text), r.set.name)
}

// firstMisfit finds the start of the first line in another encoding, or gives -1.
func (r *Reader) firstMisfit(block []byte, decodes bool) int {
	for at := 0; at < len(block); {
		line := firstLine(block[at:])
		switch {
		case firstBeyondASCII(line) < 0:
		case r.set == utf8Set || r.set.wide:
			if !utf8.Valid(line) {
				return at
			}
		case r.set == western && utf8.Valid(line), isSurelyUTF8(line):
			if r.guessed {
				return at
			}
			r.warnOfUTF8(line)
		}
		if !decodes && r.set != utf8Set {
			if _, ok := r.set.decode(line); !ok {
				return at
			}
		}
		at += len(line) + 1
	}
	return -1
}

func (r *Reader) misfit(rest []byte) error {
	line := firstLine(rest)
	if at := bytes.IndexRune(line, utf8.RuneError); at > 0 {
		line = line[at:]
	}
	if r.guess.Text != "" { // which has the advice
		return message.New("file:joined_encodings", "%s is not %s like the rest; if the file was joined from several, import each alone", excerpt(line), r.set.name)
	}
	return message.New("file:mixed_encodings", "%s is not %s like the rest; if the file was joined from several, import each alone; otherwise %s", excerpt(line), r.set.name, encodingAdvice)
}

// excerpt quotes the text around the first letter beyond ASCII.
func excerpt(text []byte) string {
	first := max(firstBeyondASCII(text), 0)
	return fmt.Sprintf("%.24q", firstLine(text[max(lineStart(text, first), first-8):]))
}

func firstLine(text []byte) []byte {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

func lineStart(text []byte, at int) int { return bytes.LastIndexAny(text[:at], "\r\n") + 1 }

func firstBeyondASCII(text []byte) int {
	at := 0
	for at+8 <= len(text) && binary.LittleEndian.Uint64(text[at:])&0x8080808080808080 == 0 {
		at += 8
	}
	for ; at < len(text); at++ {
		if text[at] >= utf8.RuneSelf {
			return at
		}
	}
	return -1
}
