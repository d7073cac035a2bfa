package console

import (
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/poi"
)

// importFlag finds what the readers of files say to someone at a terminal.
var importFlag = regexp.MustCompile(`--(?:columns(?: \w+=[^\s;]*[^\s;,])?|(?:order|datum|encoding|sheet|column|append|id-property|name-property|skip-invalid|allow-shrink)\b)`)

// withoutFlags names the page's own fields instead.
func (v *visit) withoutFlags(text string) string {
	labels := map[string]string{
		"columns": v.T("Columns"), "column": v.T("Column of the codes"), "order": v.T("Order of coordinates"), "datum": v.T("Coordinate system"),
		"encoding": v.T("Text encoding"), "sheet": v.T("Sheet"), "append": v.T("Add to its points"), "id-property": v.T("Property with the ID"),
		"name-property": v.T("Property with the name"), "skip-invalid": v.T("Leave out bad rows"), "allow-shrink": v.T("Even if most points go"),
	}
	return v.sentence(importFlag.ReplaceAllStringFunc(text, func(flag string) string {
		name, _, _ := strings.Cut(flag[2:], " ")
		return "“" + labels[name] + "”"
	}))
}

// uploadProblem leaves bad rows to their table.
func (v *visit) uploadProblem(u desk.UploadDetail) string {
	switch {
	case strings.Contains(u.Problem, "--skip-invalid") && u.Findings.BadRowCount > 0:
		return v.T("Some rows cannot be used. Mend the file and upload it again, or leave those rows out in the settings below.")
	case strings.Contains(u.Problem, "--allow-shrink"):
		return v.T("Without its bad rows, this file would remove most points of a set that is in use. Mend the file, or allow that in the settings below.")
	}
	return v.withoutFlags(u.Problem)
}

func effectsOf(found desk.UploadFindings) []poi.Effect {
	switch {
	case found.POIs != nil:
		return found.POIs.Effects
	case found.Districts != nil:
		return found.Districts.Effects
	}
	return nil
}

func (v *visit) uploadWarnings(found desk.UploadFindings) (worded []string) {
	var warnings []string
	effects := effectsOf(found)
	switch {
	case found.POIs != nil:
		warnings = found.POIs.Warnings
	case found.Districts != nil:
		warnings = found.Districts.Warnings
	case found.Codes != nil:
		warnings = found.Codes.Warnings
	}
	for _, warning := range warnings {
		switch {
		case slices.ContainsFunc(effects, func(e poi.Effect) bool { return e.String() == warning }): // they have their own table
		case found.POIs != nil && strings.HasPrefix(warning, "skipped "):
		case strings.Contains(warning, "in China and no datum"):
			worded = append(worded, v.T("These places are in China, and were read as GPS coordinates. If they come from Amap, Tencent or Baidu, choose that coordinate system below, or they will lie 500 m or more off."))
		case strings.Contains(warning, "had no id and got one"):
			worded = append(worded, v.T("Rows without an ID got one from their name and position, which changes when those do. If the file has IDs, choose their column below."))
		default:
			worded = append(worded, v.withoutFlags(warning))
		}
	}
	return worded
}
