package web_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/redrain/redrain/internal/web"
)

func TestOneTextHasOneTranslation(t *testing.T) {
	files := fstest.MapFS{"locales/a.zh.yaml": {Data: []byte("Open: 打开")}, "locales/b.zh.yaml": {Data: []byte("Open: 打开")}}
	if texts, err := web.ReadTranslations(files); err != nil || texts["Open"] != "打开" {
		t.Errorf("files that agree gave %v, %v", texts, err)
	}
	files["locales/b.zh.yaml"].Data = []byte("Open: 营业中")
	if _, err := web.ReadTranslations(files); err == nil || !strings.Contains(err.Error(), `b.zh.yaml translates "Open"`) {
		t.Errorf("files that disagree gave %v", err)
	}
}
