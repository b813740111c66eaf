package league

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
)

// A field is a part of an Entry that a column can hold.
type field int

const (
	numberField field = iota
	nameField
	accountField
	spokenField
	teamField
	classField
	pointsField
	resultsField
	noteField
	includesField
)

var fieldNames = [...]string{"number", "name", "account", "spoken", "team", "class", "points", "results", "note", "includes"}

// The headings of each column, as headingKey writes them. An earlier one wins over a later one.
var (
	headings = [...][]string{
		numberField:   append([]string{"carnumber", "carno", "carnr", "carnum", "car#", "racenumber", "raceno", "startnumber", "number"}, looseNumberHeadings...),
		nameField:     {"displayname", "drivername", "driver", "fullname", "name", "drivers", "driver1", "driver1name"},
		accountField:  {"account", "accountid", "custid", "customerid", "iracingid", "iracingcustid", "iracingcustomerid", "iracing#", "steamid", "steamid64", "steam64id", "playerid", "userid", "memberid", "driverid", "guid"},
		spokenField:   {"spoken", "spokenname", "spokenas", "pronunciation", "pronounced", "phonetic", "sayas", "say"},
		teamField:     {"team", "teamname", "entrant", "multicarteamname", "multicarteam"},
		classField:    {"class", "division", "category", "classname", "carclass"},
		includesField: {"alreadyincludes"},
		resultsField:  {"resultssofar"},
		// A column that is only headed Notes may hold what was never meant for the air.
		noteField: {"commentary", "commentarynote", "commentarynotes", "broadcastnote", "broadcastnotes", "onairnote"},
	}
	// looseNumberHeadings may also head the model of car, or a count of the rows.
	looseNumberHeadings = []string{"car", "no", "nr", "num", "#"}
	firstHeadings       = []string{"firstname", "givenname", "forename"}
	lastHeadings        = []string{"lastname", "surname", "familyname"}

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

var choiceStart = regexp.MustCompile(`(?:^|[;,])\s*(\pL+)\s*=`)

// parseChoices reads "points=Total; number=No.".
func parseChoices(s string) (map[field]string, error) {
	choices, values := map[field]string{}, choiceStart.Split(s, -1)
	if strings.TrimSpace(values[0]) != "" {
		return nil, fmt.Errorf(`%.40q does not choose a column; write a choice such as "points=Total; number=No"`, s)
	}
	for i, m := range choiceStart.FindAllStringSubmatch(s, -1) {
		f := slices.Index(fieldNames[:], strings.ToLower(m[1]))
		if f < 0 {
			return nil, fmt.Errorf("no column is chosen for %.20q%s", m[1], text.Suggest(m[1], fieldNames[:]))
		}
		choices[field(f)] = strings.Trim(values[i+1], ` ;,"'`)
	}
	return choices, nil
}

// headsAList reports whether a row has a heading for the key and another heading that is of use.
func headsAList(r row, key field, choices map[field]string) bool {
	has := func(f field) bool {
		chosen := labelKey(choices[f])
		return slices.ContainsFunc(r.cells, func(cell string) bool {
			switch k := headingKey(cell); {
			case cell == "":
				return false
			case chosen != "" && chosen == labelKey(cell), f == nameField && slices.Contains(lastHeadings, k):
				return true
			case f == pointsField:
				return rankPoints(cell) > notPoints
			default:
				return slices.Contains(headings[f], k)
			}
		})
	}
	others := []field{nameField, accountField, spokenField, teamField, classField, pointsField}
	return has(key) && len(r.filled()) > 1 && slices.ContainsFunc(others, func(f field) bool { return f != key && has(f) })
}

// take finds the column of each field. It goes on after a fault, so that the user sees the rest.
func (l *layout) take(choices map[field]string) (fault error) {
	for f := range field(len(fieldNames)) {
		var err error
		switch choice, chosen := choices[f]; {
		case chosen:
			l.at[f], err = l.chosen(f, choice)
		case f == numberField:
			l.at[f], err = l.findNumber()
		case f == nameField:
			l.at[f], l.first, l.last = l.find(headings[f]), l.find(firstHeadings), l.find(lastHeadings)
		case f == classField:
			l.at[f] = l.findClass()
		case f == pointsField:
			l.at[f], err = l.findPoints()
		default:
			l.at[f] = l.find(headings[f])
		}
		if fault == nil {
			fault = err
		}
	}
	for i, title := range l.titles {
		if coDriverHeading.MatchString(headingKey(title)) && i != l.at[nameField] {
			l.coDrivers = append(l.coDrivers, i)
		}
	}
	return fault
}

// chosen finds a column by its label, or else by its letter.
func (l *layout) chosen(f field, choice string) (int, error) {
	if choice == "" || strings.EqualFold(choice, "none") {
		return -1, nil
	}
	if i := slices.IndexFunc(l.labels, func(label string) bool { return labelKey(label) == labelKey(choice) }); i >= 0 {
		return i, nil
	}
	for i := range l.labels {
		if strings.EqualFold(choice, columnLetter(i)) {
			return i, nil
		}
	}
	return -1, fmt.Errorf("the column %.40q that was chosen for the %s is not in line %d%s", choice, fieldNames[f], l.heading.line, text.Suggest(choice, l.labels))
}

// find returns the column with the best of some headings.
func (l *layout) find(keys []string) int {
	if all := l.findAll(keys); len(all) > 0 {
		return all[0]
	}
	return -1
}

// findAll returns the first column with each of some headings, the best first.
func (l *layout) findAll(keys []string) (columns []int) {
	for _, key := range keys {
		for i := range l.titles {
			if headingKey(l.heading.cell(i)) == key || headingKey(l.titles[i]) == key {
				columns = append(columns, i)
				break
			}
		}
	}
	return columns
}

// findClass leaves out the one class of an iRacing export. It is the simulator's
// own under another name, which would put any newcomer in a class apart.
func (l *layout) findClass() int {
	column := l.find(headings[classField])
	if l.isExport() && len(slices.Compact(l.values(column))) == 1 {
		return -1
	}
	return column
}

// findNumber tells the column of car numbers from one of models, such as 720S, and from a count of the rows.
func (l *layout) findNumber() (int, error) {
	all, loose := l.findAll(headings[numberField]), l.findAll(looseNumberHeadings)
	if len(all) == 0 {
		l.doubt("no column was taken for the number, so a car is found only by its driver's name or account")
		return -1, nil
	}
	var likeliest []numberColumn
	for _, column := range all {
		c := l.numberColumn(column)
		switch {
		case len(c.numbers) == 0:
		case !slices.Contains(loose, column):
			return column, nil
		case len(likeliest) == 0 || c.misfits < likeliest[0].misfits:
			likeliest = []numberColumn{c}
		case c.misfits == likeliest[0].misfits && !slices.Equal(c.numbers, likeliest[0].numbers):
			likeliest = append(likeliest, c)
		}
	}
	switch rest := slices.DeleteFunc(slices.Clone(likeliest), numberColumn.countsRows); {
	case len(likeliest) == 0:
		return all[0], nil
	case len(likeliest) == 1:
		return likeliest[0].column, nil
	case len(rest) == 1 && !rest[0].couldBeModels():
		return rest[0].column, nil
	}
	var columns []int
	for _, c := range likeliest {
		columns = append(columns, c.column)
	}
	return -1, l.ambiguous(numberField, "the car numbers", columns)
}

// A numberColumn is the car numbers in a column, and a count of its other cells.
type numberColumn struct {
	column  int
	numbers []string
	misfits int
}

func (l *layout) numberColumn(column int) numberColumn {
	c := numberColumn{column: column}
	for _, cell := range l.values(column) {
		if number := carNumber(cell); isCarNumber(number) {
			c.numbers = append(c.numbers, number)
		} else if !isPlaceholder(cell) {
			c.misfits++
		}
	}
	return c
}

func (c numberColumn) countsRows() bool {
	for i, number := range c.numbers {
		if number != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

// couldBeModels reports whether every number is as long as 296 or 720S.
func (c numberColumn) couldBeModels() bool {
	return !slices.ContainsFunc(c.numbers, func(number string) bool { return len(number) < 3 })
}

// isPlaceholder reports whether a cell only says that its value is not known.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"", "na", "none", "tba", "tbc", "tbd", "unknown"}, text.Squash(cell))
}
