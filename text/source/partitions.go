package source

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// partition is a column that Hive, Spark or pyarrow left out of a file, and wrote
// as a folder named key=value.
type partition struct{ key, value string }

// partitionsOf returns those of a file's folders, the innermost first.
func partitionsOf(e Entry) (partitions []partition) {
	for _, folder := range slices.Backward(strings.Split(filepath.ToSlash(filepath.Dir(e.Name())), "/")) {
		key, value, found := strings.Cut(folder, "=")
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		if found && key != "" {
			partitions = append(partitions, partition{unescapeFolder(key), unescapeFolder(value)})
		}
	}
	return partitions
}

func unescapeFolder(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// addPartitions adds a column for each partition, unless its name is taken.
func (t *Table) addPartitions(partitions []partition) {
	stored := len(t.Names)
	var constants []string // the value of each added column
	for _, p := range partitions {
		if !t.has(p.key) {
			t.Names = append(t.Names, p.key)
			constants = append(constants, p.value)
		}
	}
	if len(constants) == 0 {
		return
	}
	storedRows := t.Rows
	t.Rows = func(columns []int, visit func(Place, []string) error) error {
		values := make([]string, len(columns))
		var wanted, places []int // the stored columns, and where each goes in values
		for i, column := range columns {
			if column < stored {
				wanted = append(wanted, column)
				places = append(places, i)
			} else {
				values[i] = constants[column-stored]
			}
		}
		return storedRows(wanted, func(at Place, cells []string) error {
			for i, place := range places {
				values[place] = cells[i]
			}
			return visit(at, values)
		})
	}
}
