package config

import (
	"io"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/internal/message"
	files "github.com/redrain/redrain/internal/table"
)

// MaxFileBytes is the size of the largest campaign file.
const MaxFileBytes = document.MaxBytes

// ReadText returns a campaign file in UTF-8, for [Parse]. An empty encoding is
// detected. Of a file over [MaxFileBytes] it reads just enough for Parse to refuse it.
func ReadText(file io.Reader, encoding string) (text []byte, warnings []string, err error) {
	text, messages, err := files.ReadText(file, encoding, MaxFileBytes+1)
	return text, message.Texts(messages), err
}

// Parse reads a campaign file, YAML or JSON, and checks all that the file alone
// can show. Its error is [Problems].
func Parse(text []byte) (*Campaign, error) {
	var r report
	c := &Campaign{schedulesByDays: map[Days][]datedRound{}}
	if root, ok := readRoot(text, &r); ok {
		c.table().read(root)
	}
	if r.count == 0 {
		c.checkTotals(&r, c.leastSize)
		if problem := document.CheckSize(c.YAML()); problem != nil { // a revision is stored in this form, and must read back
			r.add(position{}, "campaign:too_large_in_full", "once written out in full, %s", problem.Message)
		}
	}
	if r.count > 0 {
		return nil, r.sorted()
	}
	return c, nil
}
