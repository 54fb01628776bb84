package agreement

import "slices"

// endsEarly reports whether rows come group by group, and the last group is shorter than all others
// in a way that the design doesn't explain. Groups are numbered in the order in which they first occur.
func endsEarly(groups, members []int32) bool {
	const fewRows, severalGroups, manyGroups = 10, 5, 30
	if len(groups) < fewRows || !slices.IsSorted(groups) || groups[len(groups)-1] == 0 {
		return false
	}
	sizes := make([]int, groups[len(groups)-1]+1)
	for _, group := range groups {
		sizes[group]++
	}
	others, last := sizes[:len(sizes)-1], sizes[len(sizes)-1]
	least := slices.Min(others)
	switch {
	case last >= least:
		return false
	case len(others) >= manyGroups:
		return true
	case slices.Max(others) > least:
		return false
	}
	// The others are equally large. With few of them, the last must also be the start of the one before.
	start := len(members) - last
	return len(others) >= severalGroups || slices.Equal(members[start:], members[start-least:][:last])
}

// lastCoderStopsEarly reports whether units come coder by coder, each in order, and every other
// coder marked many beyond the last one's last.
func lastCoderStopsEarly(units []Unit) bool {
	const many = 8
	last, beyond := units[len(units)-1], map[string]int{}
	for i, u := range units {
		count, seen := beyond[u.Coder]
		if seen && units[i-1].Coder != u.Coder {
			return false
		}
		if u.Start >= last.end() {
			count++
		}
		beyond[u.Coder] = count
	}
	for coder, count := range beyond {
		if (coder == last.Coder && count > 0) || (coder != last.Coder && count < many) {
			return false
		}
	}
	return len(beyond) > 1
}
