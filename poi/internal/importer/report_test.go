package importer

import "testing"

func TestABadFeatureIsNamedWithItsLine(t *testing.T) {
	row := BadRow{Unit: "feature", Line: 2, StartLine: 14, Column: `"lat"`, Problem: "is empty"}
	if got, want := row.String(), `feature 2, line 14, "lat": is empty`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABadFeatureIsFoundByItsLineInTheFile(t *testing.T) {
	if line, column := (BadRow{Unit: "feature", Line: 2, StartLine: 14, Column: "lat"}).InFile(); line != 14 || column != "feature 2, lat" {
		t.Errorf("got line %d and column %q", line, column)
	}
}
