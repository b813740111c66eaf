package league

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/director/director/internal/text"
)

// The headings of each column, as headingKey writes them. An earlier one wins over a later one.
var (
	numberHeadings = []string{"carnumber", "carno", "carnr", "carnum", "car#", "racenumber", "raceno", "startnumber", "number", "car", "no", "nr", "num", "#"}
	nameHeadings   = []string{"displayname", "drivername", "driver", "fullname", "name", "drivers", "driver1", "driver1name"}
	firstHeadings  = []string{"firstname", "givenname", "forename"}
	lastHeadings   = []string{"lastname", "surname", "familyname"}
	spokenHeadings = []string{"spoken", "spokenname", "spokenas", "pronunciation", "pronounced", "phonetic", "sayas", "say"}
	teamHeadings   = []string{"team", "teamname", "entrant"}
	classHeadings  = []string{"class", "division", "category", "classname", "carclass"}
	pointsHeadings = []string{"pointssofar", "totalpoints", "championshippoints", "pointstotal", "points", "pts", "total", "score"}

	coDriverHeading = regexp.MustCompile(`^(driver[2-9](name)?|codriver)$`)
)

// headingKey drops a heading's case, spaces, punctuation and any remark in brackets.
func headingKey(heading string) string {
	heading, _, _ = strings.Cut(heading, "(")
	if strings.HasSuffix(strings.TrimSpace(heading), "#") {
		return text.Squash(heading) + "#"
	}
	return text.Squash(heading)
}

// columns says where each value is in a row; -1 means nowhere.
type columns struct {
	number, name, first, last, spoken, team, class, points int
	coDrivers                                              []int
	width                                                  int
}

// findColumns reports whether heading is the row of headings for the rows below it.
func findColumns(heading row, below []row) (columns, bool) {
	c := columns{number: -1, width: len(heading.cells)}
	keys := make([]string, len(heading.cells))
	for i, cell := range heading.cells {
		if keys[i] = headingKey(cell); coDriverHeading.MatchString(keys[i]) {
			c.coDrivers = append(c.coDrivers, i)
		}
	}
	find := func(headings []string) int {
		for _, h := range headings {
			if i := slices.Index(keys, h); i >= 0 {
				return i
			}
		}
		return -1
	}
	c.name, c.first, c.last = find(nameHeadings), find(firstHeadings), find(lastHeadings)
	c.spoken, c.team, c.class, c.points = find(spokenHeadings), find(teamHeadings), find(classHeadings), find(pointsHeadings)
	if c.number = find(numberHeadings); c.number < 0 || max(c.name, c.last, c.spoken, c.team, c.class, c.points) < 0 {
		return c, false
	}
	// "Car" may head the make of car, so prefer a column that holds numbers.
	for _, h := range numberHeadings {
		i := slices.Index(keys, h)
		if i >= 0 && slices.ContainsFunc(below, func(r row) bool { return isCarNumber(carNumber(r.cell(i))) }) {
			c.number = i
			break
		}
	}
	return c, true
}

// isRemark reports whether a row is no entry but a subheading, a footnote or a total.
func (c columns) isRemark(r row) bool {
	if isCarNumber(carNumber(r.cell(c.number))) {
		return false
	}
	filled := slices.DeleteFunc(slices.Clone(r.cells), func(s string) bool { return s == "" })
	if slices.Contains([]string{"total", "totals", "sum", "grandtotal"}, text.Squash(filled[0])) {
		return true
	}
	return len(filled) == 1 && (r.cell(0) != "" || r.cell(c.name) == "")
}

// entries returns the drivers in a row.
func (c columns) entries(r row) ([]Entry, error) {
	if len(r.cells) > c.width && strings.Join(r.cells[c.width:], "") != "" {
		return nil, fmt.Errorf("there are %d cells under %d headings; put quotation marks around a cell that holds the separator", len(r.cells), c.width)
	}
	e := Entry{
		Number: carNumber(r.cell(c.number)),
		Name:   cmp.Or(r.cell(c.name), strings.TrimSpace(r.cell(c.first)+" "+r.cell(c.last))),
		Spoken: r.cell(c.spoken),
		Team:   r.cell(c.team),
		Class:  r.cell(c.class),
	}
	if e.Number == "" {
		return nil, fmt.Errorf("%.40q has no car number; give one in every row, also for the second driver of a car", cmp.Or(e.Name, e.Team))
	}
	var err error
	if e.Points, err = parseTotal(width.Fold.String(r.cell(c.points))); err != nil {
		return nil, err
	}
	entries := []Entry{e}
	for _, column := range c.coDrivers {
		if e.Name, e.Spoken = r.cell(column), ""; e.Name != "" {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// dressedNumber matches #7, 7.0, and '07 and ="07", which keep a leading zero in a spreadsheet.
var dressedNumber = regexp.MustCompile(`^(?:#|'|=")? ?(\w+)(?:[.,]0{1,2}|")?$`)

func carNumber(cell string) string {
	cell = width.Fold.String(cell)
	if m := dressedNumber.FindStringSubmatch(cell); m != nil {
		return m[1]
	}
	return cell
}
