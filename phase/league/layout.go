package league

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/director/director/internal/text"
)

// A layout is a list's headings and rows, and where each value is in a row. -1 means nowhere.
type layout struct {
	heading row
	// titles are the headings, with any second row of them worked in. labels are those made unique.
	titles, labels []string
	// rows are those under the headings, and full the ones that are no subheading, footnote or sum.
	rows, full []row

	at          [len(fieldNames)]int
	first, last int
	coDrivers   []int
	doubts      []string
}

// newLayout reads the headings in rows[at], and takes no column yet.
func newLayout(rows []row, at int) *layout {
	l := &layout{heading: rows[at], titles: slices.Clone(rows[at].cells), first: -1, last: -1}
	for f := range l.at {
		l.at[f] = -1
	}
	below := rows[at+1:]
	var second row
	if len(below) > 0 && continuesHeadings(l.heading, below[0]) {
		second, below = below[0], below[1:]
		l.titles = append(l.titles, make([]string, max(0, len(second.cells)-len(l.titles)))...)
		for i, lower := range second.cells {
			if lower != "" {
				l.titles[i] = spanning(l.heading, i) + " " + lower
			}
		}
	} else if at > 0 && rows[at-1].line == l.heading.line-1 && len(rows[at-1].filled()) > 1 {
		above := rows[at-1]
		l.titles = append(l.titles, make([]string, max(0, len(above.cells)-len(l.titles)))...)
		uses := map[string]int{}
		for _, title := range l.titles {
			uses[title]++
		}
		for i, title := range l.titles {
			if title == "" {
				l.titles[i] = above.cell(i)
			} else if uses[title] > 1 {
				l.titles[i] = strings.TrimSpace(spanning(above, i) + " " + title)
			}
		}
	}
	l.rows = slices.DeleteFunc(slices.Clone(below), func(r row) bool {
		return slices.Equal(r.cells, l.heading.cells) || slices.Equal(r.cells, second.cells)
	})
	for _, r := range l.rows {
		if filled := r.filled(); len(filled) > 1 && !isSum(filled) && len(l.full) < MaxEntries {
			l.full = append(l.full, r)
		}
	}
	l.labels = uniqueLabels(l.titles)
	return l
}

// continuesHeadings reports whether a row holds only the lower halves of headings, as "Pos, Pts" does under "Round 1".
func continuesHeadings(heading, r row) bool {
	for i, cell := range r.cells {
		key := headingKey(heading.cell(i))
		if cell != "" && (slices.Contains(headings[numberField], key) || slices.Contains(headings[nameField], key) || !strings.ContainsFunc(cell, unicode.IsLetter)) {
			return false
		}
	}
	return slices.ContainsFunc(r.cells, func(cell string) bool { return rankPoints(cell) > notPoints })
}

// spanning returns the cell over a column. A merged cell is saved in the first of its columns.
func spanning(r row, column int) string {
	for column = min(column, len(r.cells)-1); column > 0 && r.cell(column) == ""; {
		column--
	}
	return r.cell(column)
}

// uniqueLabels adds the column's letter to headings that a choice could not tell apart.
func uniqueLabels(titles []string) []string {
	uses := map[string]int{}
	for _, title := range titles {
		uses[labelKey(title)]++
	}
	labels := make([]string, len(titles))
	for i, title := range titles {
		if labels[i] = strings.ReplaceAll(title, "=", " "); title != "" && uses[labelKey(title)] > 1 {
			labels[i] += " (column " + columnLetter(i) + ")"
		}
	}
	return labels
}

func labelKey(label string) string {
	return cmp.Or(text.Squash(label)+strings.Repeat("#", strings.Count(label, "#")), label)
}

func columnLetter(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return columnLetter(column/26-1) + letter
}

func (l *layout) labelsOf(columns []int) (labels []string) {
	for _, column := range columns {
		if column >= 0 {
			labels = append(labels, l.labels[column])
		}
	}
	return labels
}

// values returns a column's cells in the full rows.
func (l *layout) values(column int) (cells []string) {
	for _, r := range l.full {
		cells = append(cells, r.cell(column))
	}
	return cells
}

func isSum(filled []string) bool {
	return slices.Contains([]string{"total", "totals", "sum", "grandtotal"}, text.Squash(filled[0]))
}

func (l *layout) doubt(format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !slices.Contains(l.doubts, doubt) {
		l.doubts = append(l.doubts, doubt)
	}
}

// ambiguous is the refusal to guess between columns.
func (l *layout) ambiguous(f field, what string, columns []int) error {
	labels := l.labelsOf(columns)
	const most = 6
	return fmt.Errorf("%s could be under any of %q; choose one on the page, or with -columns \"%s=%s\"",
		what, labels[:min(most, len(labels))], fieldNames[f], labels[len(labels)-1])
}
