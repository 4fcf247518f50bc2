/** Kinds of value, conversions and operators. Methods are separated by one empty line, and hold none. */
export const VALUES = String.raw`
/** Stands for a value that was never set, which prints and adds differently from null. */
public static final Object UNSET = new Unset();

private class Unset {
}

public class FailureException extends Exception {
}

public static Object fail(Object message) {
    throw new FailureException(toText(message));
}

public static Boolean isUnset(Object value) {
    return value instanceof Unset;
}

public static Boolean isAbsent(Object value) {
    return value == null || isUnset(value);
}

public static Object required(Object value) {
    return isAbsent(value) ? fail('A value is missing.') : value;
}

public static Object orNull(Object value) {
    return isUnset(value) ? null : value;
}

public static Boolean isText(Object value) {
    return value instanceof String;
}

public static Boolean isNumber(Object value) {
    return value instanceof Double || value instanceof Decimal || value instanceof Integer || value instanceof Long;
}

public static Boolean isList(Object value) {
    return value instanceof List<Object>;
}

public static Boolean isMap(Object value) {
    return value instanceof Map<String, Object>;
}

public static Boolean isStructure(Object value) {
    return isList(value) || isMap(value);
}

public static String typeName(Object value) {
    if (value == null || isStructure(value)) return 'object';
    if (isUnset(value)) return 'undefined';
    return isText(value) ? 'string' : isNumber(value) ? 'number' : 'boolean';
}

public static Double notANumber() {
    return Double.valueOf('NaN');
}

public static Double infinity(Boolean negative) {
    return Double.valueOf(negative ? '-Infinity' : 'Infinity');
}

public static Boolean isNaN(Object value) {
    return isNumber(value) && String.valueOf(value).equals('NaN');
}

public static Boolean isFinite(Object value) {
    return isNumber(value) && !isNaN(value) && !String.valueOf(value).endsWith('Infinity');
}

public static Boolean isInteger(Object value) {
    return isFinite(value) && floor(value) == toNumber(value);
}

public static Boolean isTruthy(Object value) {
    if (isAbsent(value)) return false;
    if (value instanceof Boolean) return (Boolean) value;
    if (isText(value)) return ((String) value).length() > 0;
    return !isNumber(value) || (!isNaN(value) && toNumber(value) != 0);
}

public static Double toNumber(Object value) {
    if (value instanceof Double) return (Double) value;
    if (value == null) return 0.0d;
    if (value instanceof Boolean) return (Boolean) value ? 1.0d : 0.0d;
    String text = trim(toText(value));
    if (text.length() == 0) return 0.0d;
    if (Pattern.matches('0[xX][0-9a-fA-F]+', text)) return parseInt(text, 16);
    return Pattern.matches(NUMERAL, text) ? Double.valueOf(text) : notANumber();
}

private static final String NUMERAL = '[+-]?(Infinity|([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?)';

public static String toText(Object value) {
    if (isText(value)) return (String) value;
    if (isAbsent(value)) return value == null ? 'null' : 'undefined';
    if (isList(value)) return joinItems(value, ',');
    if (isMap(value)) return '[object Object]';
    return isFinite(value) ? numberText(String.valueOf(value)) : String.valueOf(value);
}

/** Respells a number as JavaScript does: 135, not 135.0, and 10000000, not 1.0E7. */
private static String numberText(String written) {
    List<String> parts = written.removeStart('-').toLowerCase().split('e');
    String whole = parts[0].substringBefore('.');
    String padded = whole + parts[0].substringAfter('.');
    String digits = padded.replaceAll('^0+', '');
    Integer point = whole.length() - padded.length() + digits.length();
    if (parts.size() > 1) point += Integer.valueOf(parts[1].removeStart('+'));
    digits = digits.replaceAll('0+$', '');
    if (digits.length() == 0) return '0';
    String sign = written.startsWith('-') ? '-' : '';
    if (point > 21 || point < -5) {
        String rest = digits.length() > 1 ? '.' + digits.substring(1) : '';
        return sign + digits.left(1) + rest + (point > 0 ? 'e+' : 'e') + (point - 1);
    }
    if (point <= 0) return sign + '0.' + '0'.repeat(-point) + digits;
    if (point >= digits.length()) return sign + digits + '0'.repeat(point - digits.length());
    return sign + digits.left(point) + '.' + digits.substring(point);
}

private static Object toScalar(Object value) {
    return isStructure(value) ? (Object) toText(value) : value;
}

/** Joins if either side is text, a list or a record. Otherwise adds. */
public static Object plus(Object left, Object right) {
    if (isText(toScalar(left)) || isText(toScalar(right))) return toText(left) + toText(right);
    return toNumber(left) + toNumber(right);
}

/** Apex's own division throws on zero. */
public static Double divide(Object left, Object right) {
    Double dividend = toNumber(left);
    Double divisor = toNumber(right);
    if (isNaN(dividend) || isNaN(divisor)) return notANumber();
    if (divisor != 0) return dividend / divisor;
    return dividend == 0 ? notANumber() : infinity(dividend < 0);
}

/** Subtracts doubled divisors, which is exact for fractions too. */
public static Double remainder(Object left, Object right) {
    Double rest = abs(left);
    Double divisor = abs(right);
    if (!isFinite(rest) || isNaN(divisor) || divisor == 0) return notANumber();
    Double part = divisor;
    while (part * 2 <= rest) part = part * 2;
    while (rest >= divisor) {
        if (rest >= part) rest = rest - part;
        part = part / 2;
    }
    return toNumber(left) < 0 ? -rest : rest;
}

public static Double power(Object left, Object right) {
    return Math.pow(toNumber(left), toNumber(right));
}

/** Below, at or above zero, or null if the two have no order. Apex's own operators would ignore case. */
private static Integer compare(Object left, Object right) {
    if (isText(toScalar(left)) && isText(toScalar(right))) return toText(left).compareTo(toText(right));
    Double first = toNumber(left);
    Double second = toNumber(right);
    if (isNaN(first) || isNaN(second)) return null;
    return first < second ? -1 : first > second ? 1 : 0;
}

public static Boolean isLess(Object left, Object right) {
    Integer outcome = compare(left, right);
    return outcome != null && outcome < 0;
}

public static Boolean isGreater(Object left, Object right) {
    return isLess(right, left);
}

public static Boolean isAtMost(Object left, Object right) {
    Integer outcome = compare(left, right);
    return outcome != null && outcome <= 0;
}

public static Boolean isAtLeast(Object left, Object right) {
    return isAtMost(right, left);
}

/** JavaScript's ===. */
public static Boolean isSame(Object left, Object right) {
    if (isStructure(left) || isStructure(right) || !typeName(left).equals(typeName(right))) return false;
    return isAbsent(left) || compare(left, right) == 0;
}

/** JavaScript's ==. */
public static Boolean isAlike(Object left, Object right) {
    if (isAbsent(left) || isAbsent(right)) return isAbsent(left) && isAbsent(right);
    return !(isStructure(left) && isStructure(right)) && compare(left, right) == 0;
}
`;
