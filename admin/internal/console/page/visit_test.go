package page

import (
	"testing"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/web"
)

func TestSayMakesSentencesOfEnglishAndLeavesChineseAlone(t *testing.T) {
	v := &Visit{Language: new(web.Language), site: new(Site)}
	for text, want := range map[string]string{
		"":                        "",
		"it is taken\ntry these:": "It is taken.\nTry these:",
		"alice 已保存了这份草稿。":         "alice 已保存了这份草稿。",
	} {
		if got := v.Say(message.Message{Text: text}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
