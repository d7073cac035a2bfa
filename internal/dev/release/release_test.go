package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestArchivesUnpackIntoOneFolder(t *testing.T) {
	b := bundle{"redrain_v1", time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), []file{{"redrain", 0o755, []byte("program")}}}

	name, data, err := b.pack("darwin")
	must(t, err)
	plain, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	entries := tar.NewReader(plain)
	header, err := entries.Next()
	must(t, err)
	content, err := io.ReadAll(entries)
	if err != nil || name != "redrain_v1.tar.gz" || header.Name != "redrain_v1/redrain" || header.Mode != 0o755 || string(content) != "program" {
		t.Errorf("%s holds %+v with %q: %v", name, header, content, err)
	}

	name, data, err = b.pack("windows")
	must(t, err)
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	if content, err := fs.ReadFile(zipped, "redrain_v1/redrain"); err != nil || name != "redrain_v1.zip" || string(content) != "program" {
		t.Errorf("%s holds %q: %v", name, content, err)
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	root := t.TempDir()
	must(t, os.CopyFS(root, fstest.MapFS{
		"LICENSE.md": {Data: []byte("top terms")}, "license.go": {Data: []byte("code")},
		"used/COPYING": {Data: []byte("inner terms")}, "used/deep/a.go": {}, "unused/LICENSE": {Data: []byte("other terms")},
	}))
	deep := filepath.Join(root, "used", "deep")
	text, err := gatherNotices(strings.Repeat("lib v1\t"+root+"\t"+deep+"\n", 2))
	must(t, err)
	for part, want := range map[string]int{"lib v1": 2, "top terms": 1, "inner terms": 1, "other terms": 0, "code": 0} {
		if got := strings.Count(string(text), part); got != want {
			t.Errorf("%q stands %d times, want %d:\n%s", part, got, want, text)
		}
	}
	if _, err := gatherNotices("bare v1\t" + deep + "\t" + deep); err == nil || !strings.Contains(err.Error(), "bare v1 has no licence") {
		t.Errorf("a module without a licence gave %v", err)
	}
}
