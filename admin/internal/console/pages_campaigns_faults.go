package console

import (
	"cmp"
	"strconv"
	"strings"
)

// draftFault is a problem in words, with the way to its field.
type draftFault struct {
	Line                   int
	Tab, Link, Where, Text string
}

// Faults lists the problems on one tab, or with "" all.
func (p *draftPage) Faults(tab string) (faults []draftFault) {
	for _, problem := range p.Problems {
		fault := draftFault{problem.Line, "basics", p.Path("basics"), p.v.wordKey(problem.Path), p.v.wordProblem(problem.Message)}
		switch list, i, rest := splitEntryPath(problem.Path); {
		case p.Outline == nil || problem.Path == "":
			fault.Tab, fault.Link, fault.Where = "file", p.Path("file"), cmp.Or(problem.Path, "YAML")
		case list != "" && i >= 0:
			fault.Tab, fault.Link = list, p.Path(list+"/"+strconv.Itoa(i))
			fault.Where = strings.TrimSuffix(p.v.wordKey(list)+" › "+entryName(p.Outline.Entries[list][i])+" › "+p.v.wordKey(rest), " › ")
		case list != "":
			fault.Tab, fault.Link = list, p.Path(list)
		}
		if tab == "" || tab == fault.Tab {
			faults = append(faults, fault)
		}
	}
	return faults
}

// splitEntryPath takes "tasks[2].tries" apart. The index is -1 for a list
// itself, and the list is "" for a key of the campaign's own.
func splitEntryPath(path string) (list string, index int, rest string) {
	head, rest, _ := strings.Cut(path, ".")
	list, number, _ := strings.Cut(strings.TrimSuffix(head, "]"), "[")
	if !isDraftList(list) {
		return "", -1, path
	}
	index, err := strconv.Atoi(number)
	if err != nil {
		index = -1
	}
	return list, index, rest
}

func isDraftList(name string) bool { return name == "merchants" || name == "prizes" || name == "tasks" }
