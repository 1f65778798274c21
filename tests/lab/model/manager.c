// SPDX-License-Identifier: GPL-2.0
/* The least of a subnet manager. It hands its Sets straight to the driver's mad.c. */
#include "model.h"
#include "mad.h"

#define ONE_BLOCK (1 << 24)
#define START_OF_CONFIGURATION (1 << 9)

struct exchange {
	struct chip *chip;
	__be64 transaction;
	struct opa_smp request, reply;
};

/* Sends `data`, and replaces it with the reply. */
static bool ask(struct exchange *x, u8 method, __be16 attribute, u32 modifier, void *data, size_t size)
{
	struct ib_device *device = &driver_of(x->chip)->verbs_dev.rdi.ibdev;
	struct ib_wc completion = { .pkey_index = 1, .byte_len = sizeof(x->request) + sizeof(struct ib_grh) };
	size_t reply_size = sizeof(x->reply);
	u16 pkey_index;
	int result;

	x->request = (struct opa_smp){
		.base_version = OPA_MGMT_BASE_VERSION, .mgmt_class = IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE,
		.class_version = OPA_SM_CLASS_VERSION, .method = method, .attr_id = attribute,
		.tid = x->transaction, .attr_mod = cpu_to_be32(modifier), .mkey = x->chip->mkey_in_force,
		.route.dr = { .dr_slid = OPA_LID_PERMISSIVE, .dr_dlid = OPA_LID_PERMISSIVE },
	};
	memcpy(x->request.route.dr.data, data, size);
	result = hfi1_process_mad(device, 0, 1, &completion, NULL, (struct ib_mad *)&x->request,
				  (struct ib_mad *)&x->reply, &reply_size, &pkey_index);
	if (method == IB_MGMT_METHOD_TRAP_REPRESS)
		return true;
	if (!(result & IB_MAD_RESULT_REPLY) || x->reply.status & ~IB_SMP_DIRECTION) {
		pr_err("hfi-chip: attribute %#x was refused\n", be16_to_cpu(attribute));
		return false;
	}
	memcpy(data, x->reply.route.dr.data, size);
	return true;
}

static bool set(struct exchange *x, __be16 attribute, u32 modifier, void *data, size_t size)
{
	return ask(x, IB_MGMT_METHOD_SET, attribute, modifier, data, size);
}

static bool set_state(struct exchange *x, struct opa_port_info *info, u8 state)
{
	info->port_states.portphysstate_portstate = state;
	if (!set(x, IB_SMP_ATTR_PORT_INFO, ONE_BLOCK | START_OF_CONFIGURATION, info, sizeof(*info)))
		return false;
	x->chip->mkey_in_force = info->mkey;
	return true;
}

/* Service level N is service channel N and VL N; the rest lead to 15, which drops. */
static bool set_tables(struct exchange *x, unsigned int vls)
{
	struct buffer_control buffers = { .overall_shared_limit = cpu_to_be16(1000) };
	u8 map[32];
	int n;

	for (n = 0; n < 32; n++)
		map[n] = n < vls ? n : 15;
	for (n = 0; n < vls; n++)
		buffers.vl[n] = (struct vl_limit){ cpu_to_be16(100 + n), cpu_to_be16(900 + n) };
	buffers.vl[15].dedicated = cpu_to_be16(34);
	return set(x, OPA_ATTRIB_ID_SL_TO_SC_MAP, 0, map, sizeof(map)) &&
	       set(x, OPA_ATTRIB_ID_SC_TO_SL_MAP, 0, map, sizeof(map)) &&
	       set(x, OPA_ATTRIB_ID_SC_TO_VLT_MAP, ONE_BLOCK, map, sizeof(map)) &&
	       set(x, OPA_ATTRIB_ID_SC_TO_VLNT_MAP, ONE_BLOCK, map, sizeof(map)) &&
	       set(x, OPA_ATTRIB_ID_BUFFER_CONTROL_TABLE, ONE_BLOCK, &buffers, sizeof(buffers));
}

static void sweep(struct exchange *x)
{
	struct chip *chip = x->chip;
	unsigned int vl, vls = clamp_t(u64, chip->knob.vls, 1, 8);
	struct opa_port_info info = {};
	u8 state;

	if (!ask(x, IB_MGMT_METHOD_GET, IB_SMP_ATTR_PORT_INFO, ONE_BLOCK, &info, sizeof(info)))
		return;
	state = info.port_states.portphysstate_portstate & OPA_PI_MASK_PORT_STATE;
	if (state == IB_PORT_DOWN)
		return;
	info.lid = cpu_to_be32(chip->knob.lid);
	info.sm_lid = cpu_to_be32(chip->knob.sm_lid);
	info.subnet_prefix = cpu_to_be64(chip->knob.subnet_prefix);
	info.port_error_action = cpu_to_be32(chip->knob.error_action);
	info.mkey = cpu_to_be64(chip->knob.mkey);
	info.mkeyprotect_lmc = chip->knob.mkey_level << 6 | chip->knob.lmc;
	info.link_width_downgrade.enabled = cpu_to_be16(OPA_LINK_WIDTH_3X | OPA_LINK_WIDTH_4X);
	info.clientrereg_subnettimeout = 17;
	if (chip->knob.sm_clears_reasons)
		info.link_down_reason = info.neigh_link_down_reason = 0;
	if (state == IB_PORT_INIT) {
		info.operational_vls = vls;
		memset(&info.neigh_mtu, 0, 4);
		for (vl = 0; vl < vls; vl++)
			info.neigh_mtu.pvlx_to_mtu[vl / 2] |= (vl ? OPA_MTU_8192 : OPA_MTU_10240) << (vl % 2 ? 0 : 4);
	}
	if (!set_state(x, &info, IB_PORT_NOP) || state != IB_PORT_INIT)
		return;
	if (!set_tables(x, vls) || !set_state(x, &info, IB_PORT_ARMED))
		return;
	/* Active is refused until the driver has heard that the neighbour is armed too. */
	flush_work(&chip->interrupt_work);
	flush_workqueue(driver_of(chip)->pport->link_wq);
	set_state(x, &info, IB_PORT_ACTIVE);
}

void manager_sweep(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, manager_work.work);
	struct exchange *x;

	if (!chip->knob.sm || chip->physical_state != PLS_LINKUP)
		return;
	/* The link can be up before the driver's probe has ended, or before the driver knows. */
	if (!chip->debugfs || !(driver_of(chip)->pport->host_link_state & HLS_UP)) {
		queue_delayed_work(system_long_wq, &chip->manager_work, HZ / 10);
		return;
	}
	x = kzalloc(sizeof(*x), GFP_KERNEL);
	if (!x)
		return;
	x->chip = chip;
	sweep(x);
	kfree(x);
}

/* The driver repeats a trap until it is answered. */
void manager_overhear(struct chip *chip, const struct ib_mad_hdr *mad)
{
	if (mad->mgmt_class != IB_MGMT_CLASS_SUBN_LID_ROUTED || mad->method != IB_MGMT_METHOD_TRAP)
		return;
	TALLY(chip, traps_sent, 1);
	if (chip->knob.sm && kfifo_put(&chip->traps, mad->tid))
		queue_work(system_long_wq, &chip->repress_work);
}

void manager_repress(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, repress_work);
	struct exchange *x = kzalloc(sizeof(*x), GFP_KERNEL);

	if (!x)
		return;
	x->chip = chip;
	while (kfifo_get(&chip->traps, &x->transaction))
		ask(x, IB_MGMT_METHOD_TRAP_REPRESS, IB_SMP_ATTR_NOTICE, 0, x, 0);
	kfree(x);
}
