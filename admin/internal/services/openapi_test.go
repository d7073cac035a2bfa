package services

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin/internal/action"
)

// A title is the name of a Go type, so renaming the type would rename a class in generated clients.
func TestTheDescriptionKeepsItsReleasedTitles(t *testing.T) {
	released, err := os.ReadFile("testdata/titles.txt")
	if err != nil {
		t.Fatal(err)
	}
	answer := httptest.NewRecorder()
	if err := patterns().Serve(answer, httptest.NewRequest(http.MethodGet, "/admin/api/openapi.json", nil), action.Actor{Role: action.Owner}); err != nil {
		t.Fatal(err)
	}
	for title := range strings.FieldsSeq(string(released)) {
		if !strings.Contains(answer.Body.String(), `"title":"`+title+`"`) {
			t.Errorf("no schema has the title %s; add its type to releasedTitles in package rest", title)
		}
	}
}
