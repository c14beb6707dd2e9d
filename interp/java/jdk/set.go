package jdk

import (
	"iter"
	"slices"

	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	setClass          = lang.Declare("java.util.Set<E>", "Collection<E>")
	hashSetClass      = lang.Declare("java.util.HashSet<E>", "Set<E>")
	linkedSetClass    = lang.Declare("java.util.LinkedHashSet<E>", "HashSet<E>")
	sortedSetClass    = lang.Declare("java.util.SortedSet<E>", "Set<E>")
	navigableSetClass = lang.Declare("java.util.NavigableSet<E>", "SortedSet<E>")
	treeSetClass      = lang.Declare("java.util.TreeSet<E>", "NavigableSet<E>")
)

type mapPart uint8

const (
	keysPart mapPart = iota
	valuesPart
	entriesPart
)

// mapView is the keys, values or entries of a map. Every Set is the keys of a map of its own.
type mapView struct {
	of    lang.Map
	part  mapPart
	class *lang.Class
}

func viewOf(m lang.Map, part mapPart) *mapView {
	if part == valuesPart {
		return &mapView{m, part, lang.CollectionClass}
	}
	return &mapView{m, part, setClass}
}

func (v *mapView) JavaClass() *lang.Class { return v.class }
func (v *mapView) String() string         { return lang.Bracketed(v.All()) }
func (v *mapView) size() int              { return v.of.Len() }

func (v *mapView) item(key, value lang.Object) lang.Object {
	switch v.part {
	case keysPart:
		return key
	case valuesPart:
		return value
	}
	return &mapEntry{v.of, key, value}
}

// checkSize throws if the map has changed during a loop, where Java would.
func (v *mapView) checkSize(expected int) {
	if class := v.of.JavaClass(); v.size() != expected && (class == hashMapClass || class == linkedMapClass || class == treeMapClass) {
		throwBare(lang.ConcurrentModification)
	}
}

func (v *mapView) All() iter.Seq[lang.Object] {
	return func(yield func(lang.Object) bool) {
		size := v.size()
		for key, value := range v.of.Entries() {
			if v.checkSize(size); !yield(v.item(key, value)) {
				return
			}
		}
	}
}

// keyOf finds the key of the first pair that shows as item.
func (v *mapView) keyOf(item lang.Object) (key lang.Object, found bool) {
	if v.part == keysPart {
		return item, hasKey(v.of, item)
	}
	if entry, ok := item.(*mapEntry); ok && v.part == entriesPart {
		value, found := v.of.Get(entry.key)
		return entry.key, found && lang.Equals(value, entry.value)
	}
	for key, value := range v.of.Entries() {
		if lang.Equals(item, v.item(key, value)) {
			return key, true
		}
	}
	return nil, false
}

func (v *mapView) contains(item lang.Object) bool {
	_, found := v.keyOf(item)
	return found
}

func (v *mapView) add(item lang.Object) bool {
	if v.class == setClass || v.part != keysPart {
		panic(unsupportedChange())
	}
	return v.of.Put(item, true) == nil
}

func (v *mapView) remove(item lang.Object) bool {
	key, found := v.keyOf(item)
	if _, frozen := v.of.(frozenMap); found || frozen {
		v.of.Remove(key)
	}
	return found
}

func (v *mapView) removeIf(doomed func(lang.Object) bool) (changed bool) {
	for key, value := range v.of.Entries() {
		if doomed(v.item(key, value)) {
			v.of.Remove(key)
			changed = true
		}
	}
	return changed
}

func (v *mapView) iterator() *iterator {
	var rest []keyValue
	for key, value := range v.of.Entries() {
		rest = append(rest, keyValue{key: key, value: value})
	}
	var current keyValue
	size := len(rest)
	return &iterator{
		hasNext: func() bool { return len(rest) > 0 },
		advance: func() lang.Object {
			v.checkSize(size)
			current, rest = rest[0], rest[1:]
			return v.item(current.key, current.value)
		},
		remove: func() { v.of.Remove(current.key); size-- },
	}
}

func (v *mapView) Equals(other lang.Object) bool {
	w, ok := other.(*mapView)
	return v == w || ok && v.part != valuesPart && w.part != valuesPart && v.size() == w.size() && containsAll(v, w)
}

func (v *mapView) HashCode() (sum int32) {
	for item := range v.All() {
		sum += lang.HashCode(item)
	}
	return sum
}

func (v *mapView) with(items []lang.Object) *mapView {
	for _, item := range items {
		v.add(item)
	}
	return v
}

// frozenSet is Set.of. Java's order for it changes from run to run; ours is the given one.
func frozenSet(items []lang.Object) *mapView {
	set := (&mapView{NewLinkedHashMap(), keysPart, linkedSetClass}).with(items)
	return viewOf(frozenMap{set.of}, keysPart)
}

func init() {
	for class, mapClass := range map[*lang.Class]*lang.Class{hashSetClass: hashMapClass, linkedSetClass: linkedMapClass, treeSetClass: treeMapClass} {
		class.Define(func(m *lang.Members) { defineSetConstructors(m, class, mapClass) })
	}
	setClass.Define(defineSetLiterals)
	sortedSetClass.Define(func(m *lang.Members) {
		m.Method("E first()", lang.Fn1(func(v *mapView) lang.Object { return v.of.(*Map).extremeKey(false) })).ReadOnly()
		m.Method("E last()", lang.Fn1(func(v *mapView) lang.Object { return v.of.(*Map).extremeKey(true) })).ReadOnly()
	})
	navigableSetClass.Define(func(m *lang.Members) {
		for name, search := range neighbours() {
			m.Method("E "+name+"(E item)", lang.Fn2(func(v *mapView, item lang.Object) lang.Object { return search(v.of.(*Map), item).keyOrNull() })).ReadOnly()
		}
		m.Method("E pollFirst()", lang.Fn1(func(v *mapView) lang.Object { return v.of.(*Map).pollEntry(false).keyOrNull() }))
		m.Method("E pollLast()", lang.Fn1(func(v *mapView) lang.Object { return v.of.(*Map).pollEntry(true).keyOrNull() }))
	})
}

func defineSetLiterals(m *lang.Members) {
	m.Static("Set<T> of(T... items)", lang.Fn1(func(items *lang.Array) *mapView {
		set := frozenSet(withoutNulls(items.Items))
		for i, item := range slices.Concat(itemsOf(set), []lang.Object{nil}) {
			if i < len(items.Items) && !lang.Equals(item, items.Items[i]) {
				lang.Throw(lang.IllegalArgument, "duplicate element: %s", lang.ToString(items.Items[i]))
			}
		}
		return set
	}))
	m.Static("Set<T> copyOf(Collection<T> items)", lang.Fn1(func(items lang.Iterable) *mapView { return frozenSet(withoutNulls(itemsOf(items))) }))
}

func defineSetConstructors(m *lang.Members, class, mapClass *lang.Class) {
	create := func(capacity int) *mapView { return &mapView{newMap(mapClass, capacity), keysPart, class} }
	m.New("()", lang.Fn0(func() *mapView { return create(hashorder.DefaultCapacity) }))
	m.New("(Collection<E> items)", lang.Fn1(func(from lang.Iterable) *mapView {
		items := itemsOf(from)
		return create(max(capacityFor(len(items)), hashorder.DefaultCapacity)).with(items)
	}))
	if class == treeSetClass {
		m.New("(Comparator<E> order)", lang.Fn1(func(order lang.Object) *mapView { return &mapView{newTreeMap(order), keysPart, class} }))
	} else {
		m.New("(int capacity)", lang.Fn1(func(capacity int32) *mapView { return create(checkCapacity(capacity)) }))
	}
}
