<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="18" failures="3" errors="0" name="checks.cil">
  <testsuite tests="9" failures="0" errors="0" name="ann.cil">
    <properties>
      <property name="version" value="1" />
      <property name="score" value="10" />
      <property name="out of" value="10" />
    </properties>
    <testcase classname="ann.cil" name="Descendants" />
    <testcase classname="ann.cil" name="ancestor(X, cy)" />
    <testcase classname="ann.cil" name="ancestor(ann, X)" />
    <testcase classname="ann.cil" name="n(X)" />
    <testcase classname="ann.cil" name="ancestor(ann, cy)" />
    <testcase classname="ann.cil" name="ancestor(cy, _)" />
    <testcase classname="ann.cil" name="X is 1/0" />
    <testcase classname="ann.cil" name="again" />
    <testcase classname="ann.cil" name="again" />
  </testsuite>
  <testsuite tests="9" failures="3" errors="0" name="bob.cil">
    <properties>
      <property name="version" value="1" />
      <property name="score" value="6" />
      <property name="out of" value="10" />
    </properties>
    <testcase classname="bob.cil" name="Descendants">
      <failure message="expected [cy, bob], in any order, but got [bob]">query:    ancestor(ann, X)
expected: [cy, bob], in any order
actual:   [bob]
ancestor(ann, cy) is false.
  The goal that got furthest is parent(ann, cy)
    in: ancestor(X, Y) &lt;- parent(X, Y).  (bob.cil:1)
  Argument 2 does not match: parent/2 needs bob here and got cy.
  The nearest clause is: parent(ann, bob).  (checks.cil:4)</failure>
    </testcase>
    <testcase classname="bob.cil" name="ancestor(X, cy)">
      <failure message="expected [bob, ann], but got [bob]">expected: [bob, ann]
actual:   [bob]
ancestor(ann, cy) is false.
  The goal that got furthest is parent(ann, cy)
    in: ancestor(X, Y) &lt;- parent(X, Y).  (bob.cil:1)
  Argument 2 does not match: parent/2 needs bob here and got cy.
  The nearest clause is: parent(ann, bob).  (checks.cil:4)</failure>
    </testcase>
    <testcase classname="bob.cil" name="ancestor(ann, X)" />
    <testcase classname="bob.cil" name="n(X)" />
    <testcase classname="bob.cil" name="ancestor(ann, cy)">
      <failure message="expected an answer, but got no answer">expected: an answer
actual:   no answer
ancestor(ann, cy) is false.
  The goal that got furthest is parent(ann, cy)
    in: ancestor(X, Y) &lt;- parent(X, Y).  (bob.cil:1)
  Argument 2 does not match: parent/2 needs bob here and got cy.
  The nearest clause is: parent(ann, bob).  (checks.cil:4)</failure>
    </testcase>
    <testcase classname="bob.cil" name="ancestor(cy, _)" />
    <testcase classname="bob.cil" name="X is 1/0" />
    <testcase classname="bob.cil" name="again" />
    <testcase classname="bob.cil" name="again" />
  </testsuite>
</testsuites>
