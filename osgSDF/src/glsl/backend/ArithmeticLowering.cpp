// Expands SPIR-V's arithmetic and GLSL's built-in functions into scalar operations.

#include <osgSDF/src/glsl/backend/Lowering.h>

#include <spirv/unified1/GLSL.std.450.h>

namespace osgSDF::userglsl {
namespace {

[[noreturn]] void failUnsupported(const std::string& what)
{
    throw Error("The code needs SPIR-V's " + what + ", which the CPU cannot run.", "Source");
}

/** Applies a function to each component. A scalar operand is broadcast. */
template <class Function>
Scalars componentwise(const std::vector<Scalars>& operands, Function function)
{
    std::size_t size = 0;
    for (const Scalars& operand : operands)
        size = std::max(size, operand.size());
    Scalars result(size);
    for (std::size_t i = 0; i < size; ++i)
    {
        std::array<Register, 3> parts{};
        std::transform(operands.begin(), operands.begin() + std::min(operands.size(), parts.size()), parts.begin(),
                       [&](const Scalars& operand) { return operand[i % operand.size()]; });
        result[i] = function(parts[0], parts[1], parts[2]);
    }
    return result;
}

struct Math
{
    ProgramBuilder& code;

    Register add(Register a, Register b) const { return code(Opcode::add, a, b); }
    Register subtract(Register a, Register b) const { return code(Opcode::subtract, a, b); }
    Register multiply(Register a, Register b) const { return code(Opcode::multiply, a, b); }
    Register divide(Register a, Register b) const { return code(Opcode::divide, a, b); }
    Register negate(Register a) const { return code(Opcode::bitXor, a, code.bits(0x80000000)); }
    Register abs(Register a) const { return code(Opcode::bitAnd, a, code.bits(0x7FFFFFFF)); }
    Register invert(Register a) const { return code(Opcode::bitXor, a, code.bits(0xFFFFFFFF)); }
    Register one() const { return code.number(1.0f); }
    Register clamp(Register x, Register low, Register high) const
    {
        return code(Opcode::min, code(Opcode::max, x, low), high);
    }
    Register intMin(Opcode less, Register a, Register b) const { return code(Opcode::select, code(less, b, a), b, a); }
    Register intMax(Opcode less, Register a, Register b) const { return code(Opcode::select, code(less, a, b), b, a); }
    Register sign(Opcode less, Register a, Register plus, Register minus) const
    {
        return code(Opcode::select, code(less, 0, a), plus, code(Opcode::select, code(less, a, 0), minus, 0));
    }
    Register smoothstep(Register low, Register high, Register x) const
    {
        const Register t = clamp(divide(subtract(x, low), subtract(high, low)), 0, one());
        return multiply(multiply(t, t), subtract(code.number(3.0f), add(t, t)));
    }

    Scalars apply(Opcode operation, const Scalars& a, const Scalars& b) const
    {
        return componentwise({a, b}, [&](Register x, Register y, Register) { return code(operation, x, y); });
    }
    Register reduce(Opcode operation, const Scalars& values) const
    {
        Register result = values[0];
        for (std::size_t i = 1; i < values.size(); ++i)
            result = code(operation, result, values[i]);
        return result;
    }
    Register dot(const Scalars& a, const Scalars& b) const
    {
        return reduce(Opcode::add, apply(Opcode::multiply, a, b));
    }
    Register length(const Scalars& a) const { return a.size() == 1 ? abs(a[0]) : code(Opcode::sqrt, dot(a, a)); }

    /** A matrix product, in column-major order. `inner` is the left matrix's number of columns. */
    Scalars product(const Scalars& left, const Scalars& right, std::size_t inner) const
    {
        const std::size_t rows = left.size() / inner;
        Scalars result(rows * (right.size() / inner));
        Scalars terms(inner);
        for (std::size_t i = 0; i < result.size(); ++i)
        {
            for (std::size_t k = 0; k < inner; ++k)
                terms[k] = multiply(left[k * rows + i % rows], right[i / rows * inner + k]);
            result[i] = reduce(Opcode::add, terms);
        }
        return result;
    }

    static std::size_t sideOf(const Scalars& square) { return std::lround(std::sqrt(square.size())); }

    Register cofactor(const Scalars& matrix, std::size_t column, std::size_t row) const
    {
        const std::size_t side = sideOf(matrix);
        Scalars rest;
        for (std::size_t i = 0; i < matrix.size(); ++i)
            if (i / side != column && i % side != row)
                rest.push_back(matrix[i]);
        return (column + row) % 2 == 0 ? determinant(rest) : negate(determinant(rest));
    }

    Register determinant(const Scalars& matrix) const
    {
        Scalars terms(sideOf(matrix), matrix[0]);
        for (std::size_t row = 0; row < terms.size() && terms.size() > 1; ++row)
            terms[row] = multiply(matrix[row], cofactor(matrix, 0, row));
        return reduce(Opcode::add, terms);
    }

    Scalars inverse(const Scalars& matrix) const
    {
        Scalars adjugate(matrix.size());
        for (std::size_t i = 0; i < matrix.size(); ++i)
            adjugate[i] = cofactor(matrix, i % sideOf(matrix), i / sideOf(matrix));
        return apply(Opcode::divide, adjugate, {determinant(matrix)});
    }

    Scalars refract(const Scalars& ray, const Scalars& normal, Register ratio) const
    {
        const Register cosine = dot(normal, ray);
        const Register k = subtract(one(), multiply(multiply(ratio, ratio), subtract(one(), multiply(cosine, cosine))));
        const Register bend = add(multiply(ratio, cosine), code(Opcode::sqrt, k));
        return componentwise({ray, normal}, [&](Register i, Register n, Register) {
            return code(Opcode::select, code(Opcode::less, k, 0), 0, subtract(multiply(ratio, i), multiply(bend, n)));
        });
    }

    // clang-format off
    Register scalarOperator(spv::Op op, Register a, Register b, Register c) const
    {
        using namespace spv;
        switch (op)
        {
        case OpCopyObject: case OpCopyLogical: case OpBitcast: return a;
        case OpSelect: return code(Opcode::select, a, b, c);
        case OpFNegate: return negate(a);
        case OpFAdd: return add(a, b);
        case OpFSub: return subtract(a, b);
        case OpFMul: case OpVectorTimesScalar: case OpMatrixTimesScalar: return multiply(a, b);
        case OpFDiv: return divide(a, b);
        case OpFMod: return subtract(a, multiply(b, code(Opcode::floor, divide(a, b))));
        case OpSNegate: return code(Opcode::subtractInt, 0, a);
        case OpIAdd: return code(Opcode::addInt, a, b);
        case OpISub: return code(Opcode::subtractInt, a, b);
        case OpIMul: return code(Opcode::multiplyInt, a, b);
        case OpSDiv: return code(Opcode::divideInt, a, b);
        case OpUDiv: return code(Opcode::divideUint, a, b);
        // GLSL leaves % undefined for negative operands, and OpenGL drivers follow C.
        case OpSMod: case OpSRem: return code(Opcode::remainderInt, a, b);
        case OpUMod: return code(Opcode::remainderUint, a, b);
        case OpShiftLeftLogical: return code(Opcode::shiftLeft, a, b);
        case OpShiftRightLogical: return code(Opcode::shiftRight, a, b);
        case OpShiftRightArithmetic: return code(Opcode::shiftRightSigned, a, b);
        case OpBitwiseAnd: case OpLogicalAnd: return code(Opcode::bitAnd, a, b);
        case OpBitwiseOr: case OpLogicalOr: return code(Opcode::bitOr, a, b);
        case OpBitwiseXor: case OpLogicalNotEqual: return code(Opcode::bitXor, a, b);
        case OpNot: case OpLogicalNot: return invert(a);
        case OpIEqual: case OpLogicalEqual: return code(Opcode::equalInt, a, b);
        case OpINotEqual: return invert(code(Opcode::equalInt, a, b));
        case OpSLessThan: return code(Opcode::lessInt, a, b);
        case OpSGreaterThan: return code(Opcode::lessInt, b, a);
        case OpSLessThanEqual: return invert(code(Opcode::lessInt, b, a));
        case OpSGreaterThanEqual: return invert(code(Opcode::lessInt, a, b));
        case OpULessThan: return code(Opcode::lessUint, a, b);
        case OpUGreaterThan: return code(Opcode::lessUint, b, a);
        case OpULessThanEqual: return invert(code(Opcode::lessUint, b, a));
        case OpUGreaterThanEqual: return invert(code(Opcode::lessUint, a, b));
        case OpFOrdEqual: return code(Opcode::equal, a, b);
        case OpFOrdNotEqual: case OpFUnordNotEqual: return invert(code(Opcode::equal, a, b));
        case OpFOrdLessThan: return code(Opcode::less, a, b);
        case OpFOrdGreaterThan: return code(Opcode::less, b, a);
        case OpFOrdLessThanEqual: return code(Opcode::lessOrEqual, a, b);
        case OpFOrdGreaterThanEqual: return code(Opcode::lessOrEqual, b, a);
        case OpIsNan: return invert(code(Opcode::equal, a, a));
        case OpIsInf: return code(Opcode::equal, abs(a), code.number(INFINITY));
        case OpConvertFToS: return code(Opcode::toInt, a);
        case OpConvertFToU: return code(Opcode::toUint, a);
        case OpConvertSToF: return code(Opcode::fromInt, a);
        case OpConvertUToF: return code(Opcode::fromUint, a);
        default: failUnsupported("operation " + std::to_string(op));
        }
    }

    Register scalarBuiltIn(std::uint32_t function, Register a, Register b, Register c) const
    {
        switch (function)
        {
        case GLSLstd450Round: case GLSLstd450RoundEven: return code(Opcode::round, a);
        case GLSLstd450Trunc: return code(Opcode::trunc, a);
        case GLSLstd450Floor: return code(Opcode::floor, a);
        case GLSLstd450Ceil: return negate(code(Opcode::floor, negate(a)));
        case GLSLstd450Fract: return subtract(a, code(Opcode::floor, a));
        case GLSLstd450FAbs: return abs(a);
        case GLSLstd450SAbs: return intMax(Opcode::lessInt, a, code(Opcode::subtractInt, 0, a));
        case GLSLstd450FSign: return sign(Opcode::less, a, one(), code.number(-1.0f));
        case GLSLstd450SSign: return sign(Opcode::lessInt, a, code.bits(1), code.bits(0xFFFFFFFF));
        case GLSLstd450Radians: return multiply(a, code.number(osg::PIf / 180.0f));
        case GLSLstd450Degrees: return multiply(a, code.number(180.0f / osg::PIf));
        case GLSLstd450Sin: return code(Opcode::sin, a);
        case GLSLstd450Cos: return code(Opcode::cos, a);
        case GLSLstd450Tan: return code(Opcode::tan, a);
        case GLSLstd450Asin: return code(Opcode::asin, a);
        case GLSLstd450Acos: return code(Opcode::acos, a);
        case GLSLstd450Atan: return code(Opcode::atan2, a, one());
        case GLSLstd450Atan2: return code(Opcode::atan2, a, b);
        case GLSLstd450Sinh: return code(Opcode::sinh, a);
        case GLSLstd450Cosh: return code(Opcode::cosh, a);
        case GLSLstd450Tanh: return code(Opcode::tanh, a);
        case GLSLstd450Asinh: return code(Opcode::asinh, a);
        case GLSLstd450Acosh: return code(Opcode::acosh, a);
        case GLSLstd450Atanh: return code(Opcode::atanh, a);
        case GLSLstd450Pow: return b == code.number(2.0f) ? multiply(a, a) : code(Opcode::pow, a, b);
        case GLSLstd450Exp: return code(Opcode::exp, a);
        case GLSLstd450Log: return code(Opcode::log, a);
        case GLSLstd450Exp2: return code(Opcode::exp2, a);
        case GLSLstd450Log2: return code(Opcode::log2, a);
        case GLSLstd450Sqrt: return code(Opcode::sqrt, a);
        case GLSLstd450InverseSqrt: return divide(one(), code(Opcode::sqrt, a));
        case GLSLstd450FMin: return code(Opcode::min, a, b);
        case GLSLstd450FMax: return code(Opcode::max, a, b);
        case GLSLstd450FClamp: return clamp(a, b, c);
        case GLSLstd450SMin: return intMin(Opcode::lessInt, a, b);
        case GLSLstd450SMax: return intMax(Opcode::lessInt, a, b);
        case GLSLstd450SClamp: return intMin(Opcode::lessInt, intMax(Opcode::lessInt, a, b), c);
        case GLSLstd450UMin: return intMin(Opcode::lessUint, a, b);
        case GLSLstd450UMax: return intMax(Opcode::lessUint, a, b);
        case GLSLstd450UClamp: return intMin(Opcode::lessUint, intMax(Opcode::lessUint, a, b), c);
        case GLSLstd450FMix: return add(multiply(a, subtract(one(), c)), multiply(b, c));
        case GLSLstd450Step: return code(Opcode::bitAnd, code(Opcode::lessOrEqual, a, b), one());
        case GLSLstd450SmoothStep: return smoothstep(a, b, c);
        default: failUnsupported("built-in function " + std::to_string(function));
        }
    }
    // clang-format on
};

}

Scalars lowerOperator(ProgramBuilder& code, spv::Op op, const std::vector<Scalars>& operands, std::size_t rows)
{
    const Math math{code};
    const Scalars& a = operands.at(0);
    const Scalars& b = operands.back();
    Scalars result(a.size(), a[0]);
    switch (op)
    {
    case spv::OpDot:
        return {math.dot(a, b)};
    case spv::OpAny:
        return {math.reduce(Opcode::bitOr, a)};
    case spv::OpAll:
        return {math.reduce(Opcode::bitAnd, a)};
    case spv::OpMatrixTimesVector:
        return math.product(a, b, b.size());
    case spv::OpVectorTimesMatrix:
        return math.product(a, b, a.size());
    case spv::OpMatrixTimesMatrix:
        return math.product(a, b, a.size() / rows);
    case spv::OpOuterProduct:
        return math.product(a, b, 1);
    case spv::OpTranspose:
        for (std::size_t i = 0; i < a.size(); ++i)
            result[i] = a[i % rows * (a.size() / rows) + i / rows];
        return result;
    case spv::OpVectorExtractDynamic:
        for (std::uint32_t i = 1; i < a.size(); ++i)
            result[0] = code(Opcode::select, code(Opcode::lessInt, b[0], code.bits(i)), result[0], a[i]);
        return {result[0]};
    default:
        return componentwise(operands,
                             [&](Register x, Register y, Register z) { return math.scalarOperator(op, x, y, z); });
    }
}

Scalars lowerBuiltIn(ProgramBuilder& code, std::uint32_t function, const std::vector<Scalars>& arguments)
{
    const Math math{code};
    const Scalars& a = arguments.at(0);
    const Scalars& b = arguments[std::min<std::size_t>(1, arguments.size() - 1)];
    const Scalars& c = arguments.back();
    switch (function)
    {
    case GLSLstd450Length:
        return {math.length(a)};
    case GLSLstd450Distance:
        return {math.length(math.apply(Opcode::subtract, a, b))};
    case GLSLstd450Normalize:
        return math.apply(Opcode::divide, a, {math.length(a)});
    case GLSLstd450Cross:
        return math.apply(Opcode::subtract, math.apply(Opcode::multiply, {a[1], a[2], a[0]}, {b[2], b[0], b[1]}),
                          math.apply(Opcode::multiply, {a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
    case GLSLstd450Reflect:
        return math.apply(Opcode::subtract, a,
                          math.apply(Opcode::multiply, b, {math.multiply(code.number(2.0f), math.dot(a, b))}));
    case GLSLstd450Refract:
        return math.refract(a, b, c[0]);
    case GLSLstd450FaceForward:
        return math.apply(
            Opcode::multiply, a,
            {code(Opcode::select, code(Opcode::less, math.dot(b, c), 0), math.one(), code.number(-1.0f))});
    case GLSLstd450Determinant:
        return {math.determinant(a)};
    case GLSLstd450MatrixInverse:
        return math.inverse(a);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    {
        // The fractional parts, then the integer parts.
        const Scalars whole = math.apply(Opcode::trunc, a, {0});
        Scalars result = math.apply(Opcode::subtract, a, whole);
        result.insert(result.end(), whole.begin(), whole.end());
        return result;
    }
    default:
        return componentwise(arguments,
                             [&](Register x, Register y, Register z) { return math.scalarBuiltIn(function, x, y, z); });
    }
}

}
