package main

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/dev/exports"
)

const apiFile = "testdata/api.txt"

var update = flag.Bool("update", false, "write "+apiFile+" anew")

func TestTheGoAPIIsAsPromised(t *testing.T) {
	exported, err := exports.List("github.com/redrain/redrain")
	if err == nil && *update {
		err = os.WriteFile(apiFile, []byte(strings.Join(exported, "\n")+"\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(exported, line) {
			t.Errorf("removed or changed, which breaks users' code: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(promised, line) {
			t.Errorf("new; unexport it, or promise it for good with `go test . -update`: %s", line)
		}
	}
}
